/** Character's tests and mappings, for ASCII. */

import { apply, compare, type Term, truth } from "../shadow/terms.js";
import { type Call, computes, each, type Model, type Models } from "./model.js";
import { int, ordered, plus, spell } from "./text.js";

/** `ranges` holds the first and the last character of each. */
function within(letter: Term, ranges: string): Term {
  const tests = ranges.match(/../gs)!.map((range) => ordered(int(range.charCodeAt(0)), letter, int(range.charCodeAt(1))));
  return apply("any", "Z", ...tests);
}

function ascii(result: (letter: Term, call: Call) => Term | null): Model {
  return computes((call) => ((call.args[0] as number) < 128 ? result(call.term(0), call) : null));
}

const among = (ranges: string) => ascii((letter) => truth(within(letter, ranges)));
const shifted = (letter: Term, ranges: string, by: number, otherwise: Term) =>
  apply("ite", "I", within(letter, ranges), plus(letter, int(by)), otherwise);
const numeric = (letter: Term) => shifted(letter, "09", -48, shifted(letter, "az", -87, shifted(letter, "AZ", -55, int(-1))));

export const characters: Models = {
  "java.lang.Character": {
    isDigit: among("09"),
    ...each("isLetter isAlphabetic", among("azAZ")),
    isLetterOrDigit: among("azAZ09"),
    isUpperCase: among("AZ"),
    isLowerCase: among("az"),
    isWhitespace: among("\t\r\x1c "),
    isSpaceChar: ascii((letter) => truth(compare("eq", letter, 32))),
    ...each("toUpperCase toTitleCase", ascii((letter) => shifted(letter, "az", -32, letter))),
    toLowerCase: ascii((letter) => shifted(letter, "AZ", 32, letter)),
    getNumericValue: ascii(numeric),
    digit: ascii((letter, call) => {
      const [value, radix] = [numeric(letter), call.term(1)];
      return apply("ite", "I", apply("all", "Z", ordered(int(2), radix, int(36)), apply("lt", "Z", value, radix)), value, int(-1));
    }),
    toString: computes((call) => spell("C", call.term(0))),
  },
};
