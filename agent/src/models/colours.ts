/** Colours, as the four bytes of an int. */

import { apply, type Term } from "../shadow/terms.js";
import { type Call, computes, type Models } from "./model.js";
import { hasForm, int, slice } from "./text.js";

const OPAQUE = int(0xff << 24);

const channel = (shift: number) => computes((call) => apply("and", "I", apply("ushr", "I", call.term(0), int(shift)), int(0xff)));
const packed = (channels: Term[]) => channels.reduce((all, each) => apply("or", "I", apply("shl", "I", all, int(8)), each));

/** Covers `#rrggbb`. */
function isHex(call: Call): boolean {
  return call.symbolic && hasForm(call.T, call.text(0), call.T.text(call.args[0]), "#[0-9a-fA-F]{6}");
}

export const colours: Models = {
  "android.graphics.Color": {
    "alpha(I)I": channel(24),
    "red(I)I": channel(16),
    "green(I)I": channel(8),
    "blue(I)I": channel(0),
    "rgb(III)I": computes((call) => apply("or", "I", OPAQUE, packed([0, 1, 2].map((n) => call.term(n))))),
    "argb(IIII)I": computes((call) => packed([0, 1, 2, 3].map((n) => call.term(n)))),
    parseColor: {
      after: (call) => (isHex(call) ? apply("or", "I", OPAQUE, apply("in_radix", "I", slice(call.text(0), int(1)), int(16))) : null),
      threw: (call) => void isHex(call),
    },
  },
};
