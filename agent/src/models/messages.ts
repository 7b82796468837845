/** How the parameters of a link or a text message reach the app's code. */

import type { Thread, Value } from "../jni/thread.js";
import { step } from "../shadow/record.js";
import type { Shadow } from "../shadow/terms.js";
import type { Model, Models } from "./model.js";

/** The event's parameter, if the framework has handed it over unchanged. */
function parameter(T: Thread, name: string, result: Value): Shadow {
  const input = step.inputs.get(name);
  return result !== 0 && input?.value === T.text(result) ? input : null;
}

function gives(name: string): Model {
  return { after: ({ T }, result) => parameter(T, name, result) };
}

export const messages: Models = {
  "android.net.Uri": {
    getQueryParameter: { after: ({ T, args }, result) => parameter(T, `query:${T.text(args[1])}`, result) },
    getLastPathSegment: gives("path:last"),
  },
  "android.telephony.SmsMessage": {
    getMessageBody: gives("string:body"),
    getDisplayMessageBody: gives("string:body"),
    getOriginatingAddress: gives("string:sender"),
    getDisplayOriginatingAddress: gives("string:sender"),
  },
};
