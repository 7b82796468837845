/** BigDecimal, followed as the nearest double for as long as that gives the same value, and BigInteger. */

import { STRING } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { implicit } from "../run/checks.js";
import { fromD, toD } from "../run/numbers.js";
import { identify } from "../shadow/objects.js";
import { apply, compare, constant, type Shadow, sortOf, type Term, truth } from "../shadow/terms.js";
import { type Call, computes, each, invoke, type Model, type Models } from "./model.js";
import { isPlain, parses } from "./parsing.js";
import { partOf } from "./places.js";
import { equal, hasForm, int, matches } from "./text.js";

const DECIMAL = "Ljava/math/BigDecimal;";
/** Rounding to this many places takes out the error of an operation on doubles. */
const PLACES = 9;

const bitsOf = (T: Thread, decimal: Value) => invoke(T, decimal, "doubleValue()D") as bigint;
const placeOf = (T: Thread, decimal: Value) => partOf(identify(T, decimal as Ref), "number", false);

function shadowOf(T: Thread, decimal: Value): Shadow {
  const place = placeOf(T, decimal);
  return place.live ? place.read(T, "D", bitsOf(T, decimal)) : null;
}

/** The library shares its instances for 0 to 10, so a result that may be one has its term only in the register. */
function give(T: Thread, decimal: Value, term: Term, isNew = false): Shadow {
  const bits = bitsOf(T, decimal);
  if (!isNew && Number.isInteger(fromD(bits)) && fromD(bits) >= 0 && fromD(bits) <= 10) return term;
  placeOf(T, decimal).write(T, "D", bits, term);
  return null;
}

/** The BigDecimals among the arguments as terms, or null if they are all concrete. */
function operands(call: Call): Term[] | null {
  const decimals = call.args.filter((arg, n) => arg !== 0 && (n === 0 || call.type(n) === DECIMAL));
  const shadows = decimals.map((decimal, n) => call.shadow(n) ?? shadowOf(call.T, decimal));
  return shadows.some(Boolean) ? shadows.map((shadow, n) => shadow ?? constant("D", bitsOf(call.T, decimals[n]))) : null;
}

function query(result: (terms: Term[], call: Call) => Shadow): Model {
  return { after: (call) => ((terms) => terms && result(terms, call))(operands(call)) };
}

function arithmetic(op: string | null, concrete: (a: number, b: number) => number): Model {
  return {
    after(call, result) {
      const { T } = call;
      const terms = operands(call);
      if (terms === null) return null;
      if (op === "div") implicit(T, "zero", true, nonZero(terms));
      const [a, b] = terms.map((_, n) => fromD(bitsOf(T, call.args[n])));
      const scale = call.args.find((_, n) => n > 0 && n === terms.length && call.type(n) === "I" && (op === null || call.args.length > 3));
      const places = (scale ?? PLACES) as number;
      if (places < 0 || places > 20 || Number(concrete(a, b).toFixed(places)) !== fromD(bitsOf(T, result))) return call.concretise();
      return give(T, result, apply("rounded", "D", op ? apply(op, "D", ...terms) : terms[0], int(places)));
    },
    threw(call) {
      const terms = op === "div" && call.args[1] !== 0 && fromD(bitsOf(call.T, call.args[1])) === 0 ? operands(call) : null;
      if (terms) implicit(call.T, "zero", false, nonZero(terms));
    },
  };
}

const zero = constant("D", toD(0));
const nonZero = (terms: Term[]) => compare("ne", apply("cmpl", "I", terms[1], zero), 0);

function fromNumber(target: (call: Call, result: Value) => Value, at: number): Model {
  return { after: (call, result) => call.shadow(at) && give(call.T, target(call, result), apply("cast", "D", call.term(at)), at > 0) };
}

const fromText = parses(
  (call) => (isPlain(call.T.text(call.args[1])) ? matches(call.text(1), "[-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?") : null),
  (call) => give(call.T, call.self, apply("real", "D", call.text(1)), true),
);

const narrowed = query(([term], call) => {
  const sort = sortOf(call.proto.returns);
  if (Math.abs(fromD(bitsOf(call.T, call.self))) >= 2 ** 31 && "IJ".includes(sort)) return call.concretise();
  return sort === "D" ? term : apply("cast", sort, term);
});

function moved(direction: number): Model {
  return {
    after(call, result) {
      const [terms, places] = [operands(call), direction * (call.args[1] as number)];
      if (terms === null || Math.abs(places) > PLACES) return null;
      const product = apply("mul", "D", terms[0], constant("D", toD(10 ** places)));
      const expected = Number((fromD(bitsOf(call.T, call.self)) * 10 ** places).toFixed(PLACES));
      return expected === fromD(bitsOf(call.T, result)) ? give(call.T, result, apply("rounded", "D", product, int(PLACES))) : call.concretise();
    },
  };
}

/** A BigInteger that was made from text is followed only into a remainder, as in a check sum. */
const digitsOf = (T: Thread, integer: Value) => partOf(identify(T, integer as Ref), "digits", false);
const numeralOf = (T: Thread, integer: Value) => T.text(invoke(T, integer, `toString()${STRING}`));

const residue: Model = {
  after({ T, args: [integer, divisor] }) {
    const digits = digitsOf(T, integer).live ? digitsOf(T, integer).read(T, "L", numeralOf(T, integer)) : null;
    const isCovered = digits !== null && /^\d{1,7}$/.test(numeralOf(T, divisor));
    return isCovered ? apply("residue", "I", digits, int(Number(numeralOf(T, divisor)))) : null;
  },
};

/** For a remainder that is compared with a small BigInteger. */
function compared(result: (remainder: Term, other: Term) => Term): Model {
  return computes((call) => {
    const other = call.shadow(0) && call.args[1] !== 0 ? numeralOf(call.T, call.args[1]) : "";
    return /^\d{1,9}$/.test(other) ? result(call.term(0), call.shadow(1) ?? int(Number(other))) : null;
  });
}

export const decimals: Models = {
  "java.math.BigInteger": {
    [`<init>(${STRING})V`]: parses(
      (call) => (isPlain(call.T.text(call.args[1])) ? matches(call.text(1), "[-+]?[0-9]+") : null),
      ({ T, self, args, shadows }) => {
        if (hasForm(T, shadows[1]!, T.text(args[1]), "[0-9]+")) digitsOf(T, self).write(T, "L", numeralOf(T, self), shadows[1]);
        return null;
      },
    ),
    ...each("mod remainder", residue),
    intValue: computes((call) => call.term(0)),
    longValue: computes((call) => apply("cast", "J", call.term(0))),
    equals: compared((a, b) => truth(equal(a, b))),
    compareTo: compared((a, b) => apply("cmp", "I", a, b)),
  },
  "java.math.BigDecimal": {
    movePointLeft: moved(-1),
    movePointRight: moved(1),
    [`<init>(${STRING})V`]: fromText,
    ...each("<init>(I)V <init>(J)V <init>(D)V", fromNumber((call) => call.self, 1)),
    ...each(`valueOf(J)${DECIMAL} valueOf(D)${DECIMAL}`, fromNumber((_call, result) => result, 0)),
    add: arithmetic("add", (a, b) => a + b),
    subtract: arithmetic("sub", (a, b) => a - b),
    multiply: arithmetic("mul", (a, b) => a * b),
    divide: arithmetic("div", (a, b) => a / b),
    negate: arithmetic("neg", (a) => -a),
    abs: arithmetic("abs", Math.abs),
    ...each("setScale stripTrailingZeros", arithmetic(null, (a) => a)),
    [`compareTo(${DECIMAL})I`]: query((terms) => apply("cmpl", "I", ...terms)),
    signum: query(([term]) => apply("cmpl", "I", term, zero)),
    ...each("intValue longValue floatValue doubleValue", narrowed),
  },
};
