/** Equality and order, where they come through a method: of boxes, of any objects, and of enums. */

import { lang } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { BOXED, classOf, isSubtype, nameOf } from "../run/classes.js";
import { fromD, fromF, toD, toF } from "../run/numbers.js";
import { nameFor } from "../shadow/objects.js";
import { step } from "../shadow/record.js";
import { apply, compare, constant, type Shadow, sortOf, type Term, truth } from "../shadow/terms.js";
import { position } from "./collections.js";
import { type Call, computes, each, invoke, type Methods, type Model, type Models } from "./model.js";
import { isString } from "./places.js";
import { equal, int, string } from "./text.js";

const isFloat = (term: Term) => "FD".includes(term.sort);

/** For floats this differs from Java on NaN and between the two zeros, so the result is checked. */
function order(call: Call, type: string, result: Value): Shadow {
  const [a, b] = [call.term(0), call.term(1)];
  if ("BSC".includes(type)) return apply("sub", "I", a, b);
  if (!isFloat(a)) return apply("cmp", "I", a, b);
  const [x, y] = call.args.map((arg) => (arg instanceof Ref ? fromD(invoke(call.T, arg, "doubleValue()D") as bigint) : realOf(arg)));
  return Math.sign(x - y) === result ? apply("cmpl", "I", a, b) : null;
}

const realOf = (bits: number | bigint) => (typeof bits === "bigint" ? fromD(bits) : fromF(bits));
const identity = (T: Thread, value: Value, shadow: Shadow) => (shadow?.sort === "R" ? shadow : constant("R", nameFor(T, value as Ref)));
const isEnum = (T: Thread, value: Value) => isSubtype(T, value, "Ljava/lang/Enum;");

const equals: Model = {
  after(call) {
    const { T, args, shadows } = call;
    if (shadows.some((shadow) => shadow?.sort === "R") && args.some((arg) => isEnum(T, arg))) {
      return truth(equal(identity(T, args[0], shadows[0]), identity(T, args[1], shadows[1])));
    }
    if (!call.symbolic || args.includes(0) || classOf(T, args[0] as Ref) !== classOf(T, args[1] as Ref)) return null;
    if (isString(T, args[0])) return truth(equal(call.text(0), call.text(1)));
    return !"ZBCSIJ".includes(BOXED.get(classOf(T, call.self).descriptor) ?? "L") ? call.concretise() : truth(equal(call.term(0), call.term(1)));
  },
};

/** A switch on an enum goes by this. */
const ordinal: Model = {
  after({ T, self, shadows: [shadow] }) {
    if (shadow?.sort !== "R") return null;
    const members = T.elements(invoke(T, invoke(T, self, "getDeclaringClass()Ljava/lang/Class;"), "getEnumConstants()[Ljava/lang/Object;"));
    return members.reduceRight<Term>((rest, member, n) => apply("ite", "I", equal(shadow, identity(T, member, null)), int(n), rest), int(-1));
  },
};

/** The constant that a symbolic name picks is a choice: each is an arm, and so is none. */
function chooseConstant(call: Call): null {
  const { T, args } = call;
  const name = call.shadow(1);
  if (name === null || args[0] === 0) return null;
  const names = T.elements(invoke(T, args[0], "getEnumConstants()[Ljava/lang/Object;")).map((member) => T.text(lang(T).enumName.call(T, member)));
  const found = names.indexOf(T.text(args[1]));
  step.decide(`${T.site}!key ${found}`, compare("eq", position(names.map((each) => equal(name, string(each)))), found));
  return null;
}

function floatTests(sort: "F" | "D"): Methods {
  const size = (call: Call) => apply("cmpg", "I", apply("abs", sort, call.term(0)), constant(sort, (sort === "F" ? toF : toD)(Infinity)));
  const test = (op: string) => computes((call) => truth(compare(op, size(call), 0)));
  return { isNaN: test("gt"), isInfinite: test("eq"), isFinite: test("lt") };
}

function box(type: string): Methods {
  const signum = computes((call) => apply("cmp", "I", call.term(0), constant(sortOf(type), 0)));
  const ordering = computes((call, result) => order(call, type, result));
  return { equals, signum, ...each("compare compareTo", ordering), ...(type === "F" || type === "D" ? floatTests(type) : {}) };
}

function floored(result: (quotient: Term, remainder: Term) => Term): Model {
  return computes((call) => {
    const [a, b] = [call.term(0), call.term(1)];
    if (a.sort !== b.sort) return null;
    const of = (op: string, ...args: Term[]) => apply(op, a.sort, ...args);
    const rest = of("rem", a, b);
    const truncated = apply("all", "Z", compare("ne", rest, 0), compare("lt", of("xor", a, b), 0));
    const quotient = of("ite", truncated, of("sub", of("div", a, b), constant(a.sort, 1)), of("div", a, b));
    return result(quotient, of("ite", truncated, of("add", rest, b), rest));
  });
}

export const comparisons: Models = {
  ...Object.fromEntries([...BOXED].map(([descriptor, type]) => [nameOf(descriptor), box(type)])),
  "java.lang.Enum": { equals, ordinal, valueOf: { after: chooseConstant, threw: (call: Call) => void chooseConstant(call) } },
  "java.lang.Math": { floorDiv: floored((quotient) => quotient), floorMod: floored((_quotient, remainder) => remainder) },
  "java.util.Objects": { equals, requireNonNull: { after: (call) => call.shadows[0] } },
  "kotlin.jvm.internal.Intrinsics": { "areEqual(Ljava/lang/Object;Ljava/lang/Object;)Z": equals },
};
