/** Calendars, Dates and LocalDates, whose fields from the year to the minute have terms. */

import { STRING } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { classOf, isSubtype, loadClass } from "../run/classes.js";
import { identify } from "../shadow/objects.js";
import { apply, compare, constant, type Shadow, type Term, truth } from "../shadow/terms.js";
import { type Call, each, invoke, type Methods, type Model, type Models } from "./model.js";
import { partOf } from "./places.js";
import { escaped, hasForm, int, plus, slice } from "./text.js";

const CALENDAR = "Ljava/util/Calendar;";
/** Calendar's numbers for the fields, with how a format writes each and what that can be. */
const FIELDS = [1, 2, 5, 11, 12];
const LETTERS = ["yyyy", "MM", "dd", "HH", "mm"];
const FORMS = ["(?:19|2[0-9])[0-9]{2}", "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])", "(?:[01][0-9]|2[0-3])", "[0-5][0-9]"];
const DAY_OF_WEEK = 7;

const placeOf = (T: Thread, moment: Value, field: number) => partOf(identify(T, moment as Ref), `field${field}`, false);
const hasTerms = (T: Thread, moment: Value) => moment !== 0 && FIELDS.some((field) => placeOf(T, moment, field).live);

/** Asking a Calendar itself would settle its fields, and so change what a later `set` does. */
function millisOf(T: Thread, moment: Value): bigint {
  const isCalendar = isSubtype(T, moment, CALENDAR);
  return (isCalendar ? invoke(T, invoke(T, moment, "clone()Ljava/lang/Object;"), "getTimeInMillis()J") : invoke(T, moment, "getTime()J")) as bigint;
}

function fieldsOf(T: Thread, moment: Value): { values: number[]; shadows: Shadow[]; terms: Term[] } {
  const calendar = loadClass(T, CALENDAR).method(T, `getInstance()${CALENDAR}`, true).call(T);
  invoke(T, calendar, "setTimeInMillis(J)V", millisOf(T, moment));
  const values = FIELDS.map((field) => invoke(T, calendar, "get(I)I", field) as number);
  const shadows = FIELDS.map((field, n) => placeOf(T, moment, field).read(T, "I", values[n]));
  return { values, shadows, terms: shadows.map((shadow, n) => shadow ?? int(values[n])) };
}

const by = (op: string, term: Term, value: number) => apply(op, term.sort, term, constant(term.sort, value));

/** Since 1970. The year is taken to start in March, so that a leap day ends it. */
function daysOf([year, month, day]: Term[]): Term {
  const years = apply("sub", "I", year, truth(compare("lt", month, 2)));
  const leaps = plus(apply("sub", "I", by("div", years, 4), by("div", years, 100)), by("div", years, 400));
  const months = by("div", by("add", by("mul", by("rem", by("add", month, 10), 12), 153), 2), 5);
  return by("sub", plus(plus(by("mul", years, 365), leaps), plus(months, day)), 719_469);
}

/** The zone's offset is taken to be what it is at that moment. */
function timeOf(T: Thread, moment: Value): Term {
  const millis = millisOf(T, moment);
  if (!hasTerms(T, moment)) return constant("J", millis);
  const { values: [year, month, ...rest], terms } = fieldsOf(T, moment);
  const minutes = plus(by("mul", plus(by("mul", daysOf(terms), 24), terms[3]), 60), terms[4]);
  return apply("add", "J", by("mul", apply("cast", "J", minutes), 60_000), constant("J", millis - BigInt(Date.UTC(year, month, ...rest))));
}

function copy(from: (call: Call) => Value, to: (call: Call, result: Value) => Value): Model {
  return {
    after(call, result) {
      const { T } = call;
      if (!hasTerms(T, from(call)) && !hasTerms(T, to(call, result))) return null;
      const { values, shadows } = fieldsOf(T, from(call));
      FIELDS.forEach((field, n) => placeOf(T, to(call, result), field).write(T, "I", values[n], shadows[n]));
      return null;
    },
  };
}

const set: Model = {
  after(call) {
    const { T, self, args } = call;
    const fields = args.length === 3 ? [0, args[1] as number] : FIELDS.slice(0, args.length - 1);
    fields.forEach((field, n) => FIELDS.includes(field) && placeOf(T, self, field).write(T, "I", args[n + 1], call.shadow(n + 1)));
    return null;
  },
};

const get: Model = {
  after({ T, self, args }, value) {
    if (args[1] !== DAY_OF_WEEK) return placeOf(T, self, args[1] as number).read(T, "I", value);
    // The multiple of 7 keeps the days before 1970 positive.
    return hasTerms(T, self) ? by("add", by("rem", by("add", daysOf(fieldsOf(T, self).terms), 700_004), 7), 1) : null;
  },
};

/** Covers the texts that have each field at its full width. */
function parse(call: Call, date: Value): null {
  const { T } = call;
  const term = call.shadow(1);
  if (term === null) return null;
  const [format, text] = [T.text(invoke(T, call.self, `toPattern()${STRING}`)), T.text(call.args[1])];
  const tokens = format.match(/([A-Za-z'])\1*|[^]/g) ?? [];
  if (tokens.some((token) => /[A-Za-z']/.test(token) && !LETTERS.includes(token))) return call.concretise();
  const pattern = tokens.map((token) => FORMS[LETTERS.indexOf(token)] ?? escaped(token)).join("");
  const fits = hasForm(T, term, text, pattern);
  LETTERS.forEach((letters, n) => {
    const [from, to, first] = [format.indexOf(letters), format.indexOf(letters) + letters.length, Number(letters === "MM")];
    if (!fits || date === 0 || from < 0) return;
    placeOf(T, date, FIELDS[n]).write(T, "I", Number(text.slice(from, to)) - first, by("sub", apply("whole", "I", slice(term, int(from), int(to))), first));
  });
  return null;
}

function compares(result: (a: Term, b: Term) => Term, measure = timeOf): Model {
  return {
    after({ T, args: [a, b] }) {
      const isAlike = b !== 0 && classOf(T, a as Ref) === classOf(T, b as Ref);
      return isAlike && (hasTerms(T, a) || hasTerms(T, b)) ? result(measure(T, a), measure(T, b)) : null;
    },
  };
}

const time: Model = { after: ({ T, self }) => (hasTerms(T, self) ? timeOf(T, self) : null) };
const toResult = copy((call) => call.self, (_call, result) => result);
const moments: Methods = {
  before: compares((a, b) => truth(apply("lt", "Z", a, b))),
  after: compares((a, b) => truth(apply("gt", "Z", a, b))),
  compareTo: compares((a, b) => apply("cmp", "I", a, b)),
  clone: toResult,
};

/** A LocalDate's months count from 1. */
const GETTERS = ["getYear", "getMonthValue", "getDayOfMonth"];

function localDays(T: Thread, date: Value): Term {
  const [year, month, day] = GETTERS.map((getter, n) => {
    const value = invoke(T, date, `${getter}()I`) as number;
    return placeOf(T, date, FIELDS[n]).read(T, "I", value) ?? int(value);
  });
  return daysOf([year, by("sub", month, 1), day]);
}

function makeLocal(T: Thread, date: Value, shadows: Shadow[]): null {
  GETTERS.forEach((getter, n) => placeOf(T, date, FIELDS[n]).write(T, "I", invoke(T, date, `${getter}()I`), shadows[n]));
  return null;
}

const isIso = (call: Call) => call.shadow(0) !== null && hasForm(call.T, call.text(0), call.T.text(call.args[0]), FORMS.slice(0, 3).join("-"));

const comparesLocal = (op: string) => compares((a, b) => truth(apply(op, "Z", a, b)), localDays);

const localDate: Methods = {
  "of(III)Ljava/time/LocalDate;": { after: (call, date) => (call.symbolic ? makeLocal(call.T, date, call.shadows) : null) },
  "parse(Ljava/lang/CharSequence;)Ljava/time/LocalDate;": {
    after(call, date) {
      const part = (from: number, to: number) => apply("whole", "I", slice(call.text(0), int(from), int(to)));
      return isIso(call) ? makeLocal(call.T, date, [part(0, 4), part(5, 7), part(8, 10)]) : null;
    },
    threw: (call) => void isIso(call),
  },
  ...Object.fromEntries(GETTERS.map((getter, n): [string, Model] => [getter, { after: ({ T, self }, value) => placeOf(T, self, FIELDS[n]).read(T, "I", value) }])),
  toEpochDay: { after: ({ T, self }) => (hasTerms(T, self) ? apply("cast", "J", localDays(T, self)) : null) },
  isBefore: comparesLocal("lt"),
  isAfter: comparesLocal("gt"),
  ...each("isEqual equals", comparesLocal("eq")),
};

export const dates: Models = {
  "java.time.LocalDate": localDate,
  "java.util.GregorianCalendar": each("<init>(III)V <init>(IIIII)V <init>(IIIIII)V", set),
  "java.util.Calendar": { ...moments, set, get, getTimeInMillis: time, getTime: toResult, setTime: copy((call) => call.args[1], (call) => call.self) },
  "java.util.Date": { ...moments, getTime: time },
  "java.text.SimpleDateFormat": { [`parse(${STRING})Ljava/util/Date;`]: { after: parse, threw: (call) => void parse(call, 0) } },
};
