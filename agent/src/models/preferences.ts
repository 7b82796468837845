/** SharedPreferences. Each is the location `preference.KEY`, whatever its file. */

import { lazy } from "../jni/members.js";
import type { Thread, Value } from "../jni/thread.js";
import { app, PerLife } from "../run/life.js";
import { identify, type Obj } from "../shadow/objects.js";
import { step } from "../shadow/record.js";
import { apply, constant } from "../shadow/terms.js";
import { frameworkClass } from "../ui/views.js";
import { each, invoke, type Model, type Models } from "./model.js";
import { type Item, itemOf, named, partOf } from "./places.js";
import { get, keyed, methods } from "./stores.js";
import { lastTyped } from "./widgets.js";

/** What each Editor will write when it is committed. */
const edits = new WeakMap<Obj, Map<string, Item>>();

const edit: Model = {
  after(call) {
    const { T } = call;
    const [place, shadow] = [keyed("preference", call), call.shadow(2)];
    const item = place && (shadow ?? place.live) ? itemOf(T, call.type(2), call.args[2]) : null;
    if (item === null) return null;
    const [editor, key] = [identify(T, call.self), T.text(call.args[1])];
    edits.set(editor, (edits.get(editor) ?? new Map<string, Item>()).set(key, item));
    partOf(editor, key).write(T, ...item, shadow);
    return null;
  },
};

const commit: Model = {
  // The listeners of a preference run during the call.
  before({ T, self }) {
    const editor = identify(T, self);
    for (const [key, item] of edits.get(editor) ?? []) named(`preference.${key}`).write(T, ...item, partOf(editor, key, false).read(T, ...item));
    edits.delete(editor);
  },
};

/** What each key held when it was last looked at. */
const saved = new PerLife(() => ({ typing: false, values: new Map<string, Item[1]>() }));

const files = lazy((T) => ({
  byPackage: frameworkClass(T, "app.ContextImpl").staticField("sSharedPrefsCache", "Landroid/util/ArrayMap;"),
  content: frameworkClass(T, "app.SharedPreferencesImpl").field("mMap", "Ljava/util/Map;"),
}));

function listed(T: Thread, map: Value, view: "values()Ljava/util/Collection;" | "keySet()Ljava/util/Set;"): Value[] {
  return map === 0 ? [] : T.elements(invoke(T, invoke(T, map, view), "toArray()[Ljava/lang/Object;"));
}

const valuesOf = (T: Thread, map: Value) => listed(T, map, "values()Ljava/util/Collection;");

/** Records what library code, such as a settings screen, has saved. It matters for a summary, or after typing. */
export function surveyPreferences(T: Thread): void {
  const state = saved.get(T);
  // A Preference's dialog calls its field `edit`.
  state.typing ||= step.cells.some((cell) => cell.label === "widget.edit.text");
  if (app.mode !== "state" && !state.typing) return;
  for (const file of valuesOf(T, files(T).byPackage.get(T)).flatMap((each) => valuesOf(T, each))) {
    const content = files(T).content.get(T, file);
    const values = valuesOf(T, content);
    listed(T, content, "keySet()Ljava/util/Set;").forEach((name, n) => {
      const [key, item] = [T.text(name), itemOf(T, "L", values[n] ?? 0)];
      const before = state.values.get(key);
      if (item === null || before === item[1]) return;
      state.values.set(key, item[1]);
      const place = named(`preference.${key}`);
      if (place.holds(T, item[1])) return;
      // A check box turns its preference over, whatever that was.
      const ticked = item[0] === "Z" && before !== undefined ? place.read(T, "Z", before) : null;
      place.write(T, ...item, typeof item[1] === "string" ? lastTyped(T, item[1]) : ticked && apply("xor", "I", ticked, constant("I", 1)));
    });
  }
}

const read: Model = {
  // A listener reads the new value in the very event that saves it.
  before: ({ T }) => void (saved.get(T).typing && surveyPreferences(T)),
  after: get("preference").after,
};

export const preferences: Models = {
  "android.content.SharedPreferences": methods("get", "", read),
  "android.content.SharedPreferences$Editor": { ...methods("put", "", edit), ...each("commit apply", commit) },
};
