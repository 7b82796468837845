/** What carries numbers between threads: atomics and Messages. Strings and boxes are followed by their identity. */

import type { Ref, Value } from "../jni/thread.js";
import { FieldLink } from "../run/fields.js";
import { identify } from "../shadow/objects.js";
import { apply, constant, type Shadow, sortOf, type Term, truth } from "../shadow/terms.js";
import { type Call, each, invoke, type Methods, type Model, type Models } from "./model.js";
import { partOf } from "./places.js";
import { equal } from "./text.js";

function atomic(type: "I" | "J" | "Z"): Methods {
  const sort = sortOf(type);
  const place = (call: Call) => partOf(identify(call.T, call.self), "value");
  const current = (call: Call) => invoke(call.T, call.self, `get()${type}`) as number | bigint;
  /** `change` gives the new value, and `result` what the call returns. */
  const update = (change: (old: Term, call: Call) => Term, result?: (old: Term, now: Term, call: Call) => Term): Model => ({
    before(call) {
      if (!call.symbolic && !place(call).live) return null;
      const before = current(call);
      const held = place(call).read(call.T, type, before);
      const old = held ?? constant(sort, before);
      const now = change(old, call);
      const known = (term?: Term): Shadow => (term && term.op !== "const" && (held ?? call.symbolic) ? term : null);
      return () => {
        place(call).write(call.T, type, current(call), known(now), before);
        return known(result?.(old, now, call));
      };
    },
  });
  const given = (_old: Term, call: Call) => call.term(1);
  const add = (old: Term, call: Call) => apply("add", sort, old, call.term(1));
  const by = (amount: number) => (old: Term) => apply("add", sort, old, constant(sort, amount));
  const [older, newer] = [(old: Term) => old, (_old: Term, now: Term) => now];
  return {
    "<init>": { after: (call) => (place(call).write(call.T, type, call.args[1] ?? 0, call.shadow(1)), null) },
    ...each<Model>(`get ${type === "J" ? "long" : "int"}Value`, { after: (call, value) => place(call).read(call.T, type, value) }),
    ...each("set lazySet", update(given)),
    getAndSet: update(given, older),
    addAndGet: update(add, newer),
    getAndAdd: update(add, older),
    incrementAndGet: update(by(1), newer),
    getAndIncrement: update(by(1), older),
    decrementAndGet: update(by(-1), newer),
    getAndDecrement: update(by(-1), older),
    compareAndSet: update(
      (old, call) => apply("ite", sort, equal(old, call.term(1)), call.term(2), old),
      (old, _now, call) => truth(equal(old, call.term(1))),
    ),
  };
}

const field = (name: string, type: string) => new FieldLink("Landroid/os/Message;", name, type, false);
const [numbers, payload] = [["what", "arg1", "arg2"].map((name) => field(name, "I")), field("obj", "Ljava/lang/Object;")];

/** Messages are pooled, so the fields that the call leaves alone are written too. */
const obtain: Model = {
  after(call, message: Value) {
    const { T } = call;
    if (!call.symbolic && identify(T, message as Ref).cells.size < 2) return null;
    const positions = (type: string) => call.args.flatMap((_, n) => (call.type(n) === type ? [n] : []));
    const write = (link: FieldLink, n: number | undefined) =>
      link.put(T, message, null, link.get(T, message, null), n === undefined ? null : call.shadow(n));
    numbers.forEach((link, n) => write(link, positions("I")[n]));
    write(payload, positions("Ljava/lang/Object;")[0]);
    return null;
  },
};

export const threads: Models = {
  "java.util.concurrent.atomic.AtomicInteger": atomic("I"),
  "java.util.concurrent.atomic.AtomicLong": atomic("J"),
  "java.util.concurrent.atomic.AtomicBoolean": atomic("Z"),
  "android.os.Message": { obtain },
  "android.os.Handler": { obtainMessage: obtain },
};
