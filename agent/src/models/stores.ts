/**
 * Values under a key: the extras of Intents and Bundles, and the columns of a database.
 *
 * The framework copies these between objects, so each is known by its key alone, as `extra.KEY` or `column.KEY`.
 * A term counts only while the value that is read is the one that was written.
 */

import { kindOf } from "../jni/functions.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { BOXED, classOf } from "../run/classes.js";
import { PerLife } from "../run/life.js";
import { contentOf, unbox } from "../shadow/objects.js";
import type { Term } from "../shadow/terms.js";
import { type Call, each, invoke, type Model, type Models } from "./model.js";
import { isText, named, type Place, type Stored, STRING, textOf } from "./places.js";

export type Item = [kind: ReturnType<typeof kindOf>, value: Stored];

/** A primitive, the content of a box, or the characters of a text. */
export function itemOf(T: Thread, type: string, value: Value): Item | null {
  if (!(value instanceof Ref)) return [kindOf(type), value];
  const boxed = BOXED.get(classOf(T, value).descriptor);
  if (boxed !== undefined) return [kindOf(boxed), unbox(T, value)!];
  return isText(T, value) ? ["L", textOf(T, value)] : null;
}

const shadowAt = (call: Call, n: number) => call.textShadow(n) ?? call.shadow(n);

export function keyed(area: string, call: Call): Place | null {
  if (call.shadow(1)) call.concretise();
  return call.type(1) === STRING && call.args[1] !== 0 ? named(`${area}.${call.T.text(call.args[1])}`) : null;
}

function put(area: string): Model {
  return {
    after(call) {
      const [place, shadow] = [keyed(area, call), shadowAt(call, 2)];
      const item = place && (shadow ?? place.live) ? itemOf(call.T, call.type(2), call.args[2]) : null;
      if (item) place!.write(call.T, ...item, shadow);
      return null;
    },
  };
}

export function get(area: string): Model {
  return {
    after(call, value) {
      const place = keyed(area, call);
      const item = place?.live ? itemOf(call.T, call.proto.returns, value) : null;
      const isDefault = call.args.length > 2 && call.shadow(2) && contentOf(call.T, value) === contentOf(call.T, call.args[2]);
      return (item && place!.read(call.T, ...item)) ?? (isDefault ? call.shadow(2) : null);
    },
  };
}

/** For an extra that the system puts into an Intent. `value` is as a register would hold it. */
export function plantExtra(T: Thread, key: string, value: Stored, term: Term): void {
  named(`extra.${key}`).write(T, typeof value === "string" ? "L" : kindOf(term.sort), value, term);
}

/** Whether any column has been given a symbolic value. Until then a Cursor is not asked for its names. */
const columns = new PerLife(() => ({ used: false }));

const putColumn: Model = {
  after(call, result) {
    columns.get(call.T).used ||= call.symbolic;
    return columns.get(call.T).used ? put("column").after!(call, result) : null;
  },
};

/** Only the row that was written last keeps its terms. Reading another must not make the Cell forget them. */
const column: Model = {
  after({ T, self, args, proto }, value) {
    if (!columns.get(T).used) return null;
    const place = named(`column.${T.text(invoke(T, self, `getColumnName(I)${STRING}`, args[1]))}`);
    const item = itemOf(T, proto.returns, value)!;
    return place.holds(T, item[1]) ? place.read(T, ...item) : null;
  },
};

const TYPES = ["Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double", "String", "CharSequence"];
export const methods = (prefix: string, suffix: string, model: Model) => each(TYPES.map((type) => prefix + type + suffix).join(" "), model);

export const stores: Models = {
  "android.content.Intent": { putExtra: put("extra"), ...methods("get", "Extra", get("extra")) },
  "android.os.BaseBundle": { ...methods("put", "", put("extra")), ...methods("get", "", get("extra")), get: get("extra") },
  "android.content.ContentValues": { put: putColumn },
  "android.database.Cursor": methods("get", "", column),
};
