/** How the parameters of an event from outside reach the app's code: extras, links and text messages. */

import type { Thread, Value } from "../jni/thread.js";
import { toF } from "../run/numbers.js";
import { step } from "../shadow/record.js";
import { apply, type Shadow } from "../shadow/terms.js";
import type { Model, Models } from "./model.js";
import { named } from "./places.js";
import { plantExtra } from "./stores.js";

/** The system builds the Intent unseen, so its parts are put where the getters look, in this event or a later one. */
export function plantExtras(T: Thread): void {
  for (const [name, input] of step.inputs) {
    const [, prefix, key] = /^(\w+):(.*)$/s.exec(name) ?? [];
    const value = input.value as number | string;
    if (prefix === "query" || prefix === "path") named(`link.${name}`).write(T, "L", value, input);
    else if (prefix === "long") plantExtra(T, key, BigInt(value), apply("cast", "J", input));
    else if (prefix === "float") plantExtra(T, key, toF(value as number), apply("cast", "F", input));
    else if (prefix) plantExtra(T, key, value, input);
  }
}

/** Other links and messages have parts of the same name, and reading one must not make the Cell forget its term. */
function part(T: Thread, label: string, result: Value): Shadow {
  const place = named(label);
  return result !== 0 && place.holds(T, result) ? place.read(T, "L", result) : null;
}

function gives(label: string): Model {
  return { after: ({ T }, result) => part(T, label, result) };
}

export const messages: Models = {
  "android.net.Uri": {
    getQueryParameter: { after: ({ T, args }, result) => part(T, `link.query:${T.text(args[1])}`, result) },
    getLastPathSegment: gives("link.path:last"),
  },
  "android.telephony.SmsMessage": {
    getMessageBody: gives("extra.body"),
    getDisplayMessageBody: gives("extra.body"),
    getOriginatingAddress: gives("extra.sender"),
    getDisplayOriginatingAddress: gives("extra.sender"),
  },
};
