/** Models for the helpers of bundled libraries, found by what they do. See the controller's `compiler/helpers.py`. */

import { ask } from "../controller.js";
import { Ref, Thrown, type Value } from "../jni/thread.js";
import { implicit } from "../run/checks.js";
import { BOXED, classOf } from "../run/classes.js";
import { unbox } from "../shadow/objects.js";
import { apply, type Concrete, constant, portable, type Sort, sortOf, type Term } from "../shadow/terms.js";
import type { Call, Model } from "./model.js";
import { isText, made, textOf } from "./places.js";
import { spell } from "./text.js";

/** An argument's position, a constant, or an operation. */
type Tree = number | [op: string, sort: Sort, ...rest: unknown[]];

/** By the number of texts that a helper takes. Between them they tell all the known functions apart. */
const SAMPLES = [
  [],
  [["12"], ["-7"], [""], [" "], [" aB1 "], ["1.5"], ["0.1"], ["x"], ["3000000000"], ["-2147483648"], [" 4"], ["1e3"]],
  [["a", "a"], ["A", "a"], ["ab", "a"], ["ba", "a"], ["cabad", "a"], ["cAd", "a"], ["Ab", "a"], ["bA", "a"], ["b", "a"], ["", "a"], ["a", "b"]],
  [["cabad", "a", "x"], ["b", "a", "x"], ["Aa", "a", "x"], ["a", "a", "b"], ["a", "b", "c"]],
];
const TEXTS = /^(?:C|Ljava\/lang\/(?:String|CharSequence|Object);)$/;

function build(tree: Tree, texts: Term[]): Term {
  if (typeof tree === "number") return texts[tree];
  const [op, sort, ...rest] = tree;
  return op === "const" ? constant(sort, rest[0] as Concrete) : apply(op, sort, ...rest.map((each) => build(each as Tree, texts)));
}

/** The positions of the arguments that are text, if all the others are concrete numbers or null. */
function textsOf({ T, args, shadows, proto }: Call): number[] | null {
  const positions = proto.types.flatMap((type, n) => (TEXTS.test(type) && (type === "C" || isText(T, args[n])) ? [n] : []));
  const othersFixed = args.every((arg, n) => positions.includes(n) || !(arg instanceof Ref || shadows[n]));
  // The samples have their one long text first, and a character cannot stand for that.
  positions.sort((a, b) => Number(proto.types[a] === "C") - Number(proto.types[b] === "C"));
  return othersFixed && positions.length > 0 && positions.length < SAMPLES.length ? positions : null;
}

/** The sort and the content of what the helper makes of some texts; nothing if it throws or gives null. */
function sample(call: Call, positions: number[], texts: string[], perform: (args: Value[]) => Value): [string, Concrete] | null {
  const { T, proto } = call;
  const args = [...call.args];
  positions.forEach((n, index) => (args[n] = proto.types[n] === "C" ? texts[index].charCodeAt(0) || 0 : T.string(texts[index])));
  try {
    const result = T.unseen(() => perform(args));
    if (!(result instanceof Ref)) return proto.result === "L" ? null : [sortOf(proto.returns), result];
    const boxed = BOXED.get(classOf(T, result).descriptor);
    return boxed ? [sortOf(boxed), unbox(T, result)!] : isText(T, result) ? ["S", textOf(T, result)] : ["R", ""];
  } catch (error) {
    if (error instanceof Thrown) return null;
    throw error;
  }
}

function learn(call: Call, positions: number[], perform: (args: Value[]) => Value): Model | null {
  const { types } = call.proto;
  const samples = SAMPLES[positions.length];
  const results = samples.map((texts) => call.T.frame(() => sample(call, positions, texts, perform)));
  const rows = samples.map((texts, n) => [texts, results[n] && portable(results[n][1])]);
  const { result, valid } = ask<{ result?: Tree; valid?: Tree | null }>("helper", results.find(Boolean)?.[0] ?? "", rows);
  if (result === undefined) return null;
  const instance = (tree: Tree, of: Call) => build(tree, positions.map((n) => (types[n] === "C" ? spell("C", of.term(n)) : of.text(n))));
  const check = (of: Call, passed: boolean) => void (valid && implicit(of.T, "parse", passed, instance(valid, of)));
  return {
    after(of, value) {
      const isNull = of.proto.result === "L" && value === 0;
      check(of, !isNull);
      const term = instance(result, of);
      return isNull ? null : term.sort === "S" ? made(of.T, value, term) : term;
    },
    threw: (of) => check(of, false),
  };
}

/** What is known of one static helper, for each setting of the arguments that are not text. */
export class Recogniser {
  private readonly models = new Map<string, Model | null>();

  /** `perform` calls the helper. */
  modelFor(call: Call, perform: (args: Value[]) => Value): Model | null {
    const positions = textsOf(call);
    if (positions === null) return null;
    const setting = call.args.map((arg, n) => (positions.includes(n) ? "text" : (arg as number))).join();
    if (!this.models.has(setting)) this.models.set(setting, learn(call, positions, perform));
    return this.models.get(setting)!;
  }
}
