/** Streams. The library passes their elements from one of the app's functions to the next, and they are known by value. */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { implicit } from "../run/checks.js";
import type { Code } from "../run/code.js";
import { fromD } from "../run/numbers.js";
import { type Content, contentOf } from "../shadow/objects.js";
import { type Recording, step } from "../shadow/record.js";
import { apply, compare, constant, type Shadow, sortOf } from "../shadow/terms.js";
import { elementsIn } from "./arrays.js";
import { membersOf } from "./collections.js";
import { type Call, each, type Model, type Models } from "./model.js";
import { textOf } from "./places.js";
import { int, lengthOf } from "./text.js";

type Element = [value: Value, shadow: Shadow];

interface Passing {
  content: Content;
  shadow: Shadow;
  /** The functions that have been given it. */
  takers: Set<Code>;
}

const MAX_ELEMENTS = 64;
const FUNCTION = /^(?:test|accept|apply\w*)\(/;

/** The stream that was opened last: its elements, and then the results of each function. */
let open: { during: Recording; stages: Map<Code | null, Passing[]> } | undefined;

const passing = (T: Thread, [value, shadow]: Element): Passing => ({ content: contentOf(T, value), shadow, takers: new Set() });
const stagesFor = (code: Code) => (open?.during === step && FUNCTION.test(code.signature) ? open.stages : null);

function source(elements: (call: Call) => Element[] | null): Model {
  return {
    before(call) {
      const found = elements(call);
      open = found ? { during: step, stages: new Map([[null, found.map((element) => passing(call.T, element))]]) } : undefined;
    },
  };
}

function letters(call: Call): Element[] | null {
  const [term, text] = [call.textShadow(0), textOf(call.T, call.self)];
  if (term === null || text.length > MAX_ELEMENTS) return null;
  step.decide(`${call.T.site}!pin ${text.length}`, compare("eq", lengthOf(term), text.length));
  return Array.from({ length: text.length }, (_, n) => [text.charCodeAt(n), apply("at", "I", term, int(n))]);
}

/** The shadow of an argument that a stream gives to a function of the app's. */
export function streamed(T: Thread, code: Code, value: Value): Shadow {
  for (const [maker, stage] of [...(stagesFor(code) ?? [])].reverse()) {
    const found = maker === code ? undefined : stage.find(({ content, takers }) => !takers.has(code) && content === contentOf(T, value));
    if (found) return (found.takers.add(code), found.shadow);
  }
  return null;
}

/** Notes what such a function has returned. The library branches on a predicate's answer. */
export function noteResult(T: Thread, code: Code, result: Value, shadow: Shadow): void {
  const stages = stagesFor(code);
  if (stages === null || code.proto.result === "V") return;
  if (code.proto.result !== "Z") stages.set(code, [...(stages.get(code) ?? []), passing(T, [result, shadow])]);
  else if (shadow) implicit(T, "test", result !== 0, compare("ne", shadow, 0));
}

const sum: Model = {
  after({ proto }, result) {
    const sort = sortOf(proto.returns);
    const number = (value: Content | Value) => (sort === "D" ? fromD(value as bigint) : Number(value));
    for (const stage of open?.during === step ? [...open.stages.values()].reverse() : []) {
      const fits = stage.every(({ content, shadow }) => typeof content === typeof result && (shadow?.sort ?? sort) === sort);
      if (!fits || stage.length === 0 || stage.reduce((total, { content }) => total + number(content), 0) !== number(result)) continue;
      return stage.map(({ content, shadow }) => shadow ?? constant(sort, content as number)).reduce((a, b) => apply("add", sort, a, b));
    }
    return null;
  },
};

const ofArray = source(({ T, args }) => (args.length === 1 && args[0] instanceof Ref ? elementsIn(T, args[0], MAX_ELEMENTS) : null));

export const streams: Models = {
  "java.lang.CharSequence": { chars: source(letters) },
  "java.util.Collection": each("stream forEach removeIf", source(({ T, self }) => membersOf(T, self))),
  "java.util.Arrays": { stream: ofArray },
  ...each(["Int", "Long", "Double"].map((type) => `java.util.stream.${type}Stream`).join(" "), { sum }),
};
