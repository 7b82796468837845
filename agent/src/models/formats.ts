/** `String.format`, for the conversions that have no flags or width. */

import type { Ref, Value } from "../jni/thread.js";
import { arrayLength, getElement } from "../run/arrays.js";
import { BOXED, classOf } from "../run/classes.js";
import { apply, type Term } from "../shadow/terms.js";
import { type Call, type Model, type Models } from "./model.js";
import { isText, textOf } from "./places.js";
import { concat, int, spelling, string } from "./text.js";

const CONVERSION = /%(?:(\d+)\$)?([-#+ 0,(]*\d*)(?:\.(\d+))?([a-zA-Z%])/g;
const escaped = (text: string) => text.replace(/[^\w ]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);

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
    if (text === null || flags !== "") pattern += "[^]*?";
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

export const formats: Models = { "java.lang.String": { format, formatted: format } };
