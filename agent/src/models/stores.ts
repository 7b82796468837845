/**
 * Values under a key: the extras of Intents and Bundles, and the columns of a database.
 *
 * The framework copies these between objects, so each is known by its key alone, as `extra.KEY` or `column.KEY`.
 * A term counts only while the value that is read is the one that was written.
 */

import { kindOf } from "../jni/functions.js";
import { STRING } from "../jni/members.js";
import type { Thread } from "../jni/thread.js";
import { PerLife } from "../run/life.js";
import { contentOf } from "../shadow/objects.js";
import type { Term } from "../shadow/terms.js";
import { deposit, withdraw } from "./copies.js";
import { type Call, each, invoke, type Model, type Models } from "./model.js";
import { itemOf, named, type Place, type Stored } from "./places.js";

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

/** Until a column has been given a symbolic value, a Cursor is not asked for its names. */
const columns = new PerLife(() => ({ used: false }));

const putColumn: Model = {
  after(call, result) {
    columns.get(call.T).used ||= call.symbolic;
    if (call.shadow(2)) deposit(call.T, itemOf(call.T, "L", call.args[2]), call.shadow(2));
    return columns.get(call.T).used ? put("column").after!(call, result) : null;
  },
};

/** The row that was written last is known by its columns' names, and others by their values, unless those are keys. */
const column: Model = {
  after({ T, self, args, proto }, value) {
    const copied = withdraw(T, proto.returns, value);
    if (!columns.get(T).used && copied === null) return null;
    const name = T.text(invoke(T, self, `getColumnName(I)${STRING}`, args[1]));
    const [place, item] = [named(`column.${name}`), itemOf(T, proto.returns, value)!];
    return place.holds(T, item[1]) ? place.read(T, ...item) : /(?:^|_)id$/i.test(name) ? null : copied;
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
