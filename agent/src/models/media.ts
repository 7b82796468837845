/** Files, streams, Parcels, JSON and SQL statements: what is written to them, and read back. See `copies.ts`. */

import { Ref } from "../jni/thread.js";
import { classOf } from "../run/classes.js";
import { shadowsIn } from "./arrays.js";
import { deposit, withdraw } from "./copies.js";
import { type Call, each, type Model, type Models } from "./model.js";
import { itemOf } from "./places.js";
import { methods } from "./stores.js";
import { textIn } from "./strings.js";

const MAX_ARGUMENTS = 64;

function depositArgument(call: Call, n: number): void {
  const { T } = call;
  const value = call.args[n];
  if (!(value instanceof Ref) || call.type(n)[0] !== "[") {
    const shadow = call.textShadow(n) ?? call.shadow(n);
    if (shadow) deposit(T, itemOf(T, call.type(n), value), shadow);
  } else if (classOf(T, value).descriptor[1] === "L") {
    for (const [, shadow, element] of shadowsIn(T, value, 0, MAX_ARGUMENTS)) if (element !== 0) deposit(T, itemOf(T, "L", element), shadow);
  } else if ("BC".includes(call.type(n)[1])) {
    const found = textIn(T, value);
    if (found) deposit(T, ["L", found.text], found.term);
  }
}

const writes: Model = { before: (call) => call.args.forEach((_, n) => (n > 0 || call.isStatic) && depositArgument(call, n)) };
const reads: Model = { after: ({ T, proto }, value) => withdraw(T, proto.returns, value) };

const typed = { ...methods("write", "", writes), ...methods("read", "", reads), writeUTF: writes, readUTF: reads };
const json = { put: writes, ...each("get opt", reads), ...methods("get", "", reads), ...methods("opt", "", reads) };

export const media: Models = {
  ...each("java.io.OutputStream java.io.Writer", each("write append print println", writes)),
  ...each("java.io.DataOutput java.io.DataInput android.os.Parcel", typed),
  "java.io.BufferedReader": { readLine: reads },
  "java.nio.file.Files": { write: writes },
  "java.util.Scanner": { ...each("next nextLine", reads), ...methods("next", "", reads) },
  "java.util.Properties": { setProperty: writes, getProperty: reads },
  ...each("org.json.JSONObject org.json.JSONArray", json),
  "android.database.sqlite.SQLiteDatabase": { execSQL: writes },
  "android.database.sqlite.SQLiteProgram": methods("bind", "", writes),
};
