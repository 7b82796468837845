/**
 * A short list of strings, boxes or enums, such as the keys pressed on a lock, is also kept as a text with a letter for
 * each element. When the app compares it with another, the search can then tell which event brings it nearer.
 */

import type { Ref, Thread, Value } from "../jni/thread.js";
import { classOf, isSubtype } from "../run/classes.js";
import { app } from "../run/life.js";
import { contentOf, digest, identify } from "../shadow/objects.js";
import { type Term, truth } from "../shadow/terms.js";
import { elementsOf, type Model, sizeOf } from "./model.js";
import { partOf } from "./places.js";
import { concat, equal, int, slice, string } from "./text.js";

const LONGEST = 12;
const [FIRST_LETTER, LETTERS] = [0x4e00, 0x5000];
const GROWING = ["ArrayList", "LinkedList", "Vector", "Stack"].map((name) => `Ljava/util/${name};`);

const placeOf = (T: Thread, list: Ref) => partOf(identify(T, list), "elements");
const isKept = (T: Thread, list: Ref) => app.mode === "state" && !identify(T, list).fresh && GROWING.includes(classOf(T, list).descriptor);

function lettersOf(T: Thread, list: Value): string | null {
  if (sizeOf(T, list) > LONGEST) return null;
  let text = "";
  for (const member of elementsOf(T, list)) {
    const content = contentOf(T, member);
    if (typeof content !== "string") return null;
    text += String.fromCharCode(FIRST_LETTER + (parseInt(digest(content).slice(0, 8), 16) % LETTERS));
  }
  return text;
}

/** A call with no model may have changed the list since it was first read in this Step. */
function termOf(T: Thread, list: Ref, letters: string): Term {
  const term = isKept(T, list) ? placeOf(T, list).read(T, "L", letters) : null;
  return term === null || (term.op === "var" && term.value !== letters) ? string(letters) : term;
}

/** For a call that may add or remove elements. The result is to be called after it. */
export function respell(T: Thread, list: Ref): (() => void) | null {
  const old = isKept(T, list) ? lettersOf(T, list) : null;
  if (old === null) return null;
  const text = termOf(T, list, old);
  return () => {
    const now = lettersOf(T, list);
    if (now === null || now === old) return;
    let term: Term | null = null;
    if (now.startsWith(old)) term = concat(text, string(now.slice(old.length)));
    else if (now !== "" && old.endsWith(now)) term = slice(text, int(old.length - now.length));
    placeOf(T, list).write(T, "L", now, term, old);
  };
}

export const listsEqual: Model = {
  after(call, result) {
    const { T } = call;
    const lists = call.args as Ref[];
    if (!isSubtype(T, lists[1], "Ljava/util/List;") || !lists.some((list) => isKept(T, list))) return null;
    const texts = lists.map((list) => lettersOf(T, list));
    if (texts.includes(null) || (texts[0] === texts[1]) !== (result !== 0)) return null;
    return truth(equal(termOf(T, lists[0], texts[0]!), termOf(T, lists[1], texts[1]!)));
  },
};
