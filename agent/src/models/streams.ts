/** Streams. The library passes their elements from one of the app's functions to the next, and they are known by value. */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { implicit } from "../run/checks.js";
import type { Code } from "../run/code.js";
import { fromD, toD } from "../run/numbers.js";
import { type Content, contentOf, identify } from "../shadow/objects.js";
import { type Recording, step } from "../shadow/record.js";
import { apply, compare, constant, type Shadow, type Sort, type Term } from "../shadow/terms.js";
import { elementsIn } from "./arrays.js";
import { membersOf } from "./collections.js";
import { type Call, each, invoke, type Model, type Models } from "./model.js";
import { extreme } from "./numbers.js";
import { partOf, textOf } from "./places.js";
import { int, lengthOf } from "./text.js";

type Element = [value: Value, shadow: Shadow];

interface Passing {
  content: Content;
  shadow: Shadow;
  /** The functions that have been given it. */
  takers: Set<Code>;
}

const MAX_ELEMENTS = 64;
const ROUNDING = 1e-14;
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

/** Makes one term of a stage's elements. */
type Fold = (terms: Term[]) => Term;

const total = (terms: Term[]) => terms.reduce((a, b) => apply("add", a.sort, a, b));
const mean = (terms: Term[]) => apply("div", "D", terms[0].sort === "D" ? total(terms) : apply("cast", "D", total(terms)), constant("D", toD(terms.length)));
const sumOf = (numbers: number[]) => numbers.reduce((a, b) => a + b);
const numberOf = (sort: Sort, value: Content | Value) => (sort === "D" ? fromD(value as bigint) : Number(value));

/** The term of the last stage for which `compute` gives the result. The library's sum of doubles is the more exact. */
function folded(sort: Sort, result: number, compute: (numbers: number[]) => number, fold: Fold): Shadow {
  for (const stage of open?.during === step ? [...open.stages.values()].reverse() : []) {
    const fits = stage.every(({ content, shadow }) => typeof content === (sort === "I" ? "number" : "bigint") && (shadow?.sort ?? sort) === sort);
    if (!fits || stage.length === 0) continue;
    if (Math.abs(compute(stage.map(({ content }) => numberOf(sort, content))) - result) <= ROUNDING * Math.abs(result)) {
      return fold(stage.map(({ content, shadow }) => shadow ?? constant(sort, content as number)));
    }
  }
  return null;
}

const TYPES = { I: "Int", J: "Long", D: "Double" } as const;
type Primitive = keyof typeof TYPES;
const contentPlace = (T: Thread, optional: Value) => partOf(identify(T, optional as Ref), "value", false);

/** A model of a method whose result comes in an Optional of the sort `held`. */
function optional(sort: Primitive, held: Primitive, compute: (numbers: number[]) => number, fold: Fold): Model {
  return {
    after({ T }, result) {
      if (open?.during !== step || invoke(T, result, "isPresent()Z") === 0) return null;
      const value = invoke(T, result, `getAs${TYPES[held]}()${held}`);
      contentPlace(T, result).write(T, held, value, folded(sort, numberOf(held, value), compute, fold));
      return null;
    },
  };
}

function ofPrimitives(sort: Primitive): Models {
  const extremeOf = (op: string, compute: typeof Math.min) =>
    optional(sort, sort, (numbers) => compute(...numbers), (terms) => terms.reduce((a, b) => extreme(op, a, b)));
  return {
    [`java.util.stream.${TYPES[sort]}Stream`]: {
      sum: { after: (_call, result) => folded(sort, numberOf(sort, result), sumOf, total) },
      average: optional(sort, "D", (numbers) => sumOf(numbers) / numbers.length, mean),
      min: extremeOf("le", Math.min),
      max: extremeOf("ge", Math.max),
    },
    [`java.util.Optional${TYPES[sort]}`]: each(`getAs${TYPES[sort]} orElse orElseThrow`, {
      after: ({ T, self }: Call, value: Value) => contentPlace(T, self).read(T, sort, value),
    }),
  };
}

const ofArray = source(({ T, args }) => (args.length === 1 && args[0] instanceof Ref ? elementsIn(T, args[0], MAX_ELEMENTS) : null));

export const streams: Models = {
  "java.lang.CharSequence": { chars: source(letters) },
  "java.util.Collection": each("stream forEach removeIf", source(({ T, self }) => membersOf(T, self))),
  "java.util.Arrays": { stream: ofArray },
  ...ofPrimitives("I"),
  ...ofPrimitives("J"),
  ...ofPrimitives("D"),
};
