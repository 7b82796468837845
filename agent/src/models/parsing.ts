/** Numbers from text, and back. A parse that can fail is an implicit branch. */

import { STRING } from "../jni/members.js";
import { implicit } from "../run/checks.js";
import { apply, type Sort, type Term, truth } from "../shadow/terms.js";
import { type Call, computes, type Methods, type Model, type Models } from "./model.js";
import { equal, hasForm, int, spell, string } from "./text.js";

const BITS: Record<string, number> = { B: 8, S: 16, I: 32, J: 64 };

/** `valid` is the condition under which the call does not throw, or null if the model does not cover it. */
export function parses(valid: (call: Call) => Term | null, result: NonNullable<Model["after"]>): Model {
  const check = (call: Call, passed: boolean) => {
    const condition = call.symbolic ? (valid(call) ?? call.concretise()) : null;
    if (condition) implicit(call.T, "parse", passed, condition);
    return condition;
  };
  return { after: (call, value) => check(call, true) && result(call, value), threw: (call) => void check(call, false) };
}

/** Java also takes the digits of other scripts, and floats in hexadecimal. */
export function isPlain(text: string): boolean {
  return !/[^\0-~]|0x/i.test(text);
}

const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz";

/** Covers the numerals that have no sign, and too few digits to overflow. */
function inRadix(type: string, sort: Sort, radix: number): Model {
  const most = Math.floor((BITS[type] - 1) / Math.log2(radix));
  const form = `[${DIGITS.slice(0, radix)}${DIGITS.slice(10, radix).toUpperCase()}]{1,${most}}`;
  const check = (call: Call) => hasForm(call.T, call.text(0), call.T.text(call.args[0]), form);
  return { after: (call) => (check(call) ? apply("in_radix", sort, call.text(0), int(radix)) : null), threw: (call) => void check(call) };
}

function parser(type: string, at: number): Model {
  const sort = (type in BITS && type !== "J" ? "I" : type) as Sort;
  const decimal = parses(
    (call) => {
      const isDecimal = call.args.length === at + 1 || (call.args[at + 1] === 10 && !call.shadow(at + 1));
      if (!isDecimal || !call.shadow(at) || !isPlain(call.T.text(call.args[at]))) return null;
      return type in BITS ? apply("is_whole", "Z", call.text(at), int(BITS[type])) : apply("is_real", "Z", call.text(at));
    },
    (call) => apply(type in BITS ? "whole" : "real", sort, call.text(at)),
  );
  const modelOf = (call: Call) => {
    const radix = (call.args[at + 1] ?? 10) as number;
    return radix !== 10 && radix >= 2 && radix <= DIGITS.length && call.shadow(0) ? inRadix(type, sort, radix) : decimal;
  };
  return { after: (call, value) => modelOf(call).after!(call, value), threw: (call, error) => modelOf(call).threw!(call, error) };
}

function conversions(name: string, verb: string, type: string): Methods {
  const parse = parser(type, 0);
  const box = `Ljava/lang/${name};`;
  const toString = computes((call) => spell(type, call.term(0)));
  return {
    [`parse${verb}(${STRING})${type}`]: parse,
    [`parse${verb}(${STRING}I)${type}`]: parse,
    [`valueOf(${STRING})${box}`]: parse,
    [`valueOf(${STRING}I)${box}`]: parse,
    [`<init>(${STRING})V`]: parser(type, 1),
    [`toString()${STRING}`]: toString,
    [`toString(${type})${STRING}`]: toString,
  };
}

const parseBoolean = computes((call) => truth(equal(apply("lower", "S", call.text(0)), string("true"))));

export const parsing: Models = {
  "java.lang.Byte": conversions("Byte", "Byte", "B"),
  "java.lang.Short": conversions("Short", "Short", "S"),
  "java.lang.Integer": conversions("Integer", "Int", "I"),
  "java.lang.Long": conversions("Long", "Long", "J"),
  "java.lang.Float": conversions("Float", "Float", "F"),
  "java.lang.Double": conversions("Double", "Double", "D"),
  "java.lang.Boolean": {
    parseBoolean,
    [`valueOf(${STRING})Ljava/lang/Boolean;`]: parseBoolean,
    toString: computes((call) => spell("Z", call.term(0))),
  },
};
