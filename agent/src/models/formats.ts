/** `String.format` and NumberFormat, for plain numerals: no grouping, and no padding but with zeros. */

import { STRING } from "../jni/members.js";
import type { Ref, Value } from "../jni/thread.js";
import { arrayLength, getElement } from "../run/arrays.js";
import { BOXED, classOf } from "../run/classes.js";
import { fromD } from "../run/numbers.js";
import { apply, type Shadow, type Term } from "../shadow/terms.js";
import { type Call, computes, invoke, type Model, type Models } from "./model.js";
import { unrounded } from "./numbers.js";
import { isText, textOf } from "./places.js";
import { concat, escaped, hasForm, int, spelling, string } from "./text.js";

const CONVERSION = /%(?:(\d+)\$)?([-#+ 0,(]*\d*)(?:\.(\d+))?([a-zA-Z%])/g;

/** The concrete parts are read off the result, so they may use any conversion. */
function formatted(call: Call, template: string, array: Value, result: string): Term | null {
  const { T } = call;
  const values = Array.from({ length: arrayLength(T, array, null) }, (_, n) => {
    const value = getElement(T, array as Ref, null, n, null);
    const { shadow } = T;
    return { value, shadow, text: spelling(T, "L", value, value === 0 ? null : shadow) };
  });
  if (values.every(({ text }) => text === null)) return null;
  const terms: Term[] = [];
  let [pattern, done, next] = ["^([^]*?", 0, 0];
  for (const { 0: whole, 1: position, 2: flags, 3: places, 4: letter, index } of template.matchAll(CONVERSION)) {
    pattern += escaped(template.slice(done, index));
    done = index + whole.length;
    const { value, shadow, text } = "%n".includes(letter) ? { value: 0, shadow: null, text: null } : values[position ? Number(position) - 1 : next++];
    if (text !== null && letter === "d" && /^0\d+$/.test(flags)) {
      terms.push(apply("padded", "S", shadow!, int(Number(flags))));
      pattern += `)${textOf(T, value).replace(/\d+/, (digits) => `0*${digits}`)}(`;
    } else if (text === null || flags !== "") pattern += "[^]*?";
    else if (letter === "f" && "FD".includes(BOXED.get(classOf(T, value as Ref).descriptor) ?? "L")) {
      terms.push(apply("fixed", "S", apply("cast", "D", shadow!), int(Number(places ?? 6))));
      pattern += ")-?\\d+(?:\\.\\d+)?(";
    } else if ("sdc".includes(letter) && places === undefined) {
      terms.push(text);
      pattern += `)${escaped(textOf(T, value))}(`;
    } else pattern += "[^]*?";
  }
  const rest = new RegExp(`${pattern.replace("[^]*?", "")}${escaped(template.slice(done))})$`).exec(result)?.slice(1);
  if (rest === undefined || terms.length === 0) return call.concretise();
  return concat(...rest.flatMap((part, n) => [string(part), ...terms.slice(n, n + 1)]));
}

const format: Model = {
  after(call, result) {
    const [template, array] = call.args.slice(-2);
    if (call.symbolic) return call.concretise();
    return isText(call.T, template) && array !== 0 ? formatted(call, call.T.text(template), array, call.T.text(result)) : null;
  },
};

const formatNumber = computes((call, result) => {
  const { T } = call;
  if (call.args.length !== 2 || !"FD".includes(call.term(1).sort)) return null;
  const places = invoke(T, call.self, "getMaximumFractionDigits()I") as number;
  const number = call.type(1) === "D" ? call.args[1] : invoke(T, call.args[1], "doubleValue()D");
  const isFixed = places <= 20 && fromD(number as bigint).toFixed(places) === T.text(result);
  return isFixed ? apply("fixed", "S", apply("cast", "D", call.term(1)), int(places)) : null;
});

const NUMERAL = "-?[0-9]{1,9}(?:\\.[0-9]{1,6})?";

function parseNumber(call: Call, result: Value): Shadow {
  const { T } = call;
  const [term, text] = [call.shadow(1), T.text(call.args[1])];
  if (term === null || !hasForm(T, term, text, NUMERAL) || result === 0) return null;
  if (fromD(invoke(T, result, "doubleValue()D") as bigint) !== Number(text)) return call.concretise();
  const number = apply("real", "D", term);
  const type = BOXED.get(classOf(T, result as Ref).descriptor);
  if (type !== "J") return type === "D" ? number : call.concretise();
  const narrowed = apply("cast", "J", number);
  unrounded.set(narrowed, number);
  return narrowed;
}

export const formats: Models = {
  "java.lang.String": { format, formatted: format },
  "java.text.NumberFormat": {
    format: formatNumber,
    [`parse(${STRING})Ljava/lang/Number;`]: { after: parseNumber, threw: (call) => void parseNumber(call, 0) },
  },
};
