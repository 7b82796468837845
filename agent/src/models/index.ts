import type { Thread, Value } from "../jni/thread.js";
import { nameOf } from "../run/classes.js";
import type { Code } from "../run/code.js";
import { app } from "../run/life.js";
import type { Shadow } from "../shadow/terms.js";
import { readScreen } from "../ui/screen.js";
import { arrays } from "./arrays.js";
import { builders } from "./builders.js";
import { characters } from "./characters.js";
import { collections } from "./collections.js";
import { colours } from "./colours.js";
import { comparisons } from "./comparisons.js";
import { dates } from "./dates.js";
import { decimals } from "./decimals.js";
import { follow } from "./following.js";
import { formats } from "./formats.js";
import { geometry } from "./geometry.js";
import { entryShadows as inputShadows, input } from "./input.js";
import { media } from "./media.js";
import { messages } from "./messages.js";
import type { Model, Models } from "./model.js";
import { numbers } from "./numbers.js";
import { parsing } from "./parsing.js";
import { parts } from "./parts.js";
import { patterns } from "./patterns.js";
import { preferences, surveyPreferences } from "./preferences.js";
import { stores } from "./stores.js";
import { streamed, streams } from "./streams.js";
import { strings } from "./strings.js";
import { threads } from "./threads.js";
import { listeners, surveyWidget, widgets } from "./widgets.js";

const TABLES: Models[] = [
  arrays, builders, characters, collections, colours, comparisons, dates, decimals, formats, geometry, input, media, messages,
  numbers, parsing, parts, patterns, preferences, stores, streams, strings, threads, widgets,
];

/** The shadows of a hooked method's receiver and arguments. */
export function entryShadows(T: Thread, code: Code, args: Value[]): Shadow[] {
  const reported = listeners[code.signature]?.(T, args) ?? [];
  const passed = (n: number) => (n === 0 ? null : (streamed(T, code, args[n]) ?? follow(T, code.proto.types[n - 1], args[n])));
  return inputShadows(code, args).map((shadow, n) => shadow ?? reported[n] ?? passed(n));
}

/** At the end of a Step, records what the user and the framework have written unseen. Gives the screen. */
export function survey(T: Thread): string {
  const screen = readScreen(T, app.mode === "state" ? surveyWidget : undefined);
  if (app.mode !== "off") surveyPreferences(T);
  return screen;
}

export function modelFor(lineage: string[], signature: string): Model | undefined {
  const name = signature.slice(0, signature.indexOf("("));
  for (const owner of lineage.map(nameOf)) {
    for (const table of TABLES) {
      const methods = Object.hasOwn(table, owner) ? table[owner] : {};
      const key = [signature, name].find((each) => Object.hasOwn(methods, each));
      if (key !== undefined) return methods[key];
    }
  }
  return undefined;
}
