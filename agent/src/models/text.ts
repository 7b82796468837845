/** Terms over text. The controller's `model/text.py` defines the operations. */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { implicit } from "../run/checks.js";
import { BOXED, classOf } from "../run/classes.js";
import { apply, compare, constant, contentShadow, type Shadow, type Term } from "../shadow/terms.js";
import { textShadow } from "./places.js";

export const isAscii = (text: string) => !/[^\0-\x7f]/.test(text);
/** A pattern for exactly this text. */
export const escaped = (text: string) => text.replace(/[^\w ]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
export const int = (value: number) => constant("I", value);
export const string = (value: string) => constant("S", value);
export const equal = (a: Term, b: Term) => apply("eq", "Z", a, b);
export const lengthOf = (text: Term) => (text.op === "const" ? int((text.value as string).length) : apply("length", "I", text));
export const slice = (text: Term, from: Term, to = lengthOf(text)) => apply("slice", "S", text, from, to);
export const plus = (a: Term, b: Term) => apply("add", "I", a, b);
export const matches = (text: Term, pattern: string) => apply("matches", "Z", text, string(pattern));

/** For a model that covers only some texts. That is a branch, so the search can come to one of them. */
export function hasForm(T: Thread, term: Term, text: string, pattern: string): boolean {
  const fits = new RegExp(`^${pattern}$`).test(text);
  implicit(T, "form", fits, matches(term, pattern));
  return fits;
}

/** That the terms are in rising order. */
export function ordered(...terms: Term[]): Term {
  return apply("all", "Z", ...terms.slice(1).map((term, n) => apply("le", "Z", terms[n], term)));
}

/** Flat, so that a long run of appends does not make a tall term. */
export function concat(...texts: Term[]): Term {
  const parts: Term[] = [];
  for (const part of texts.flatMap((text) => (text.op === "concat" ? text.args : [text]))) {
    if (part.op === "const" && parts.at(-1)?.op === "const") parts.push(string(`${parts.pop()!.value}${part.value}`));
    else if (part.op !== "const" || part.value !== "") parts.push(part);
  }
  return parts.length > 1 ? apply("concat", "S", ...parts) : (parts[0] ?? string(""));
}

/** A primitive of the given type as `String.valueOf` writes it. */
export function spell(type: string, term: Term): Term {
  if (type === "Z") return apply("ite", "S", compare("ne", term, 0), string("true"), string("false"));
  return apply(type === "C" ? "letter" : "spell", "S", term);
}

/** The shadow of what `String.valueOf` makes of a value of the declared `type`. */
export function spelling(T: Thread, type: string, value: Value, shadow: Shadow): Shadow {
  const primitive = value instanceof Ref ? BOXED.get(classOf(T, value).descriptor) : type;
  if (primitive === undefined) return textShadow(T, value, shadow);
  return contentShadow(shadow) && spell(primitive, shadow!);
}
