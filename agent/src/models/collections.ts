/** Lists, sets and maps: their sizes, their elements, and searches for a symbolic value. */

import { Ref, type Thread, type Value } from "../jni/thread.js";
import { arrayLength, getElement } from "../run/arrays.js";
import { checkIndex } from "../run/checks.js";
import { BOXED, classOf, isSubtype } from "../run/classes.js";
import { app } from "../run/life.js";
import { contentOf, identify, type Obj } from "../shadow/objects.js";
import { step } from "../shadow/record.js";
import { apply, compare, contentShadow, type Shadow, type Term, truth } from "../shadow/terms.js";
import { follow, hold, shareHolder } from "./following.js";
import { boxTerm, type Call, each, elementsOf, invoke, type Methods, type Model, type Models, sizeOf } from "./model.js";
import { extreme } from "./numbers.js";
import { isString, labelled, partOf, type Place } from "./places.js";
import { listsEqual, respell } from "./sequences.js";
import { equal, int, plus, string } from "./text.js";

const OBJECT = "Ljava/lang/Object;";
/** Larger collections are not searched symbolically, and their elements do not keep their terms when they move. */
const MAX_ELEMENTS = 64;

/** The collections that have been given a symbolic value. */
const tainted = new WeakSet<Obj>();
/** Where each iterator over such a list has got to. */
const cursors = new WeakMap<Obj, { list: Obj; next: number }>();

export function holdsSymbols(T: Thread, value: Ref): boolean {
  return classOf(T, value).descriptor.startsWith("Ljava/util/") && tainted.has(identify(T, value));
}

const sizePlace = (call: Call) => partOf(identify(call.T, call.self), "size");
const isList = (T: Thread, value: Ref) => isSubtype(T, value, "Ljava/util/List;");

function symbolicSize(call: Call): Shadow {
  const place = sizePlace(call);
  return place.live ? place.read(call.T, "I", sizeOf(call.T, call.self)) : null;
}

/** An element that a call with no model has moved is still known by its identity. */
function element(T: Thread, place: Place, value: Value, holder: Value): Shadow {
  return place.read(T, "L", value) ?? follow(T, OBJECT, value, holder);
}

/** The members of a collection that has been given a symbolic value. */
export function membersOf(T: Thread, collection: Ref): [value: Value, shadow: Shadow][] | null {
  const obj = identify(T, collection);
  if (!tainted.has(obj) || sizeOf(T, collection) > MAX_ELEMENTS) return null;
  return elementsOf(T, collection).map((value, n) => [value, contentShadow(element(T, partOf(obj, n, false), value, collection))]);
}

function store(call: Call, key: string | number | null, n: number): void {
  const obj = identify(call.T, call.self);
  if (call.shadow(n)) tainted.add(obj);
  hold(call.T, call.args[n], call.shadows[n], call.self);
  if (key !== null && tainted.has(obj)) partOf(obj, key).write(call.T, "L", call.args[n], call.shadow(n));
}

/** A model of a method that may change the size. `then` gets the size from before, if anything is symbolic. */
function resizes(then?: (call: Call, result: Value, size: number) => Shadow | void, resets = false): Model {
  return {
    before(call) {
      const { T, self } = call;
      const place = sizePlace(call);
      if (!place.live && !call.symbolic && !tainted.has(identify(T, self))) return null;
      const before = sizeOf(T, self);
      const old = resets ? null : place.read(T, "I", before);
      const respelt = respell(T, self);
      return (result) => {
        respelt?.();
        const now = sizeOf(T, self);
        if (resets || now !== before) place.write(T, "I", now, old && plus(old, int(now - before)), before);
        return then?.(call, result, before) ?? null;
      };
    },
  };
}

/** Moves the terms of a list's elements from `from` on, as the list has just done with the elements. */
function shift(call: Call, from: number, by: 1 | -1): void {
  const { T, self } = call;
  const list = identify(T, self);
  if (!tainted.has(list) || sizeOf(T, self) > MAX_ELEMENTS) return;
  const moved = elementsOf(T, self).map((value, n) => ({ value, n })).slice(from + by);
  const shadows = moved.map(({ value, n }) => partOf(list, n - by, false).read(T, "L", value));
  moved.forEach(({ value, n }, index) => partOf(list, n, false).write(T, "L", value, shadows[index]));
}

const append = resizes((call, _result, size) => store(call, isList(call.T, call.self) ? size : null, 1));

const insert = resizes((call) => {
  shift(call, call.args[1] as number, 1);
  store(call, call.args[1] as number, 2);
});

function at(call: Call, value: Value): Shadow {
  return element(call.T, partOf(identify(call.T, call.self), call.args[1] as number), value, call.self);
}

/** Adds the check of a list's index. */
function indexed(model: Model): Model {
  return {
    ...model,
    before(call) {
      const size = symbolicSize(call);
      if (size ?? call.shadow(1)) checkIndex(call.T, call.args[1] as number, call.shadow(1), sizeOf(call.T, call.self), size);
      return model.before?.(call);
    },
  };
}

const removeAt = resizes((call, removed) => {
  const shadow = at(call, removed);
  shift(call, (call.args[1] as number) + 1, -1);
  return shadow;
});

/** For each member: whether the call's argument equals it. Null if that is concrete. */
function comparisons(call: Call, members: () => Value): (Term | null)[] | null {
  const { T, self, args } = call;
  const obj = identify(T, self);
  const sought = args[1];
  if (!(sought instanceof Ref) || (!call.shadow(1) && !tainted.has(obj))) return null;
  const { descriptor } = classOf(T, sought);
  if (!isString(T, sought) && !"ZBCSIJ".includes(BOXED.get(descriptor) ?? "L")) return null;
  if (sizeOf(T, self) > MAX_ELEMENTS) return call.concretise();
  const termOf = (value: Ref, shadow: Shadow) => contentShadow(shadow) ?? (isString(T, value) ? string(T.text(value)) : boxTerm(T, value));
  return elementsOf(T, members()).map((member, n) => {
    if (member === 0 || classOf(T, member).descriptor !== descriptor) return null;
    return equal(termOf(sought, call.shadows[1]), termOf(member, element(T, partOf(obj, n, false), member, self)));
  });
}

const keysOf = (call: Call) => () => invoke(call.T, call.self, "keySet()Ljava/util/Set;");

function membership(members: (call: Call) => () => Value): Model {
  return {
    after(call) {
      const tests = comparisons(call, members(call))?.filter((test) => test !== null);
      return tests?.length ? truth(apply("any", "Z", ...tests)) : null;
    },
  };
}

export function position(tests: (Term | null)[]): Term {
  return tests.reduceRight<Term>((rest, test, n) => (test ? apply("ite", "I", test, int(n), rest) : rest), int(-1));
}

/** The entry that a symbolic key reaches is a choice: each key is an arm, and so is none. */
function chooseKey(call: Call): void {
  const { T } = call;
  const tests = comparisons(call, keysOf(call));
  if (!tests?.some(Boolean)) return;
  const sought = contentOf(T, call.args[1]);
  const found = elementsOf(T, keysOf(call)()).findIndex((key) => contentOf(T, key) === sought);
  step.decide(`${T.site}!key ${found}`, compare("eq", position(tests), found));
}

/** Entries under a string, a box or an enum have places of their own. */
function keyOf(call: Call): string | null {
  const key = contentOf(call.T, call.args[1]);
  return typeof key === "string" ? labelled(`get(${key.replace(/^"|^. /, "")})`) : null;
}

const lookUp: Model = {
  after(call, value) {
    const obj = identify(call.T, call.self);
    chooseKey(call);
    // A map of counts is a part of the app's state.
    const isCount = app.mode === "state" && !obj.fresh && value instanceof Ref && classOf(call.T, value).descriptor === "Ljava/lang/Integer;";
    const key = isCount || tainted.has(obj) ? keyOf(call) : null;
    return key === null ? follow(call.T, OBJECT, value, call.self) : element(call.T, partOf(obj, key, isCount), value, call.self);
  },
};

/** A model of a method that gives a view of a collection, an iterator over that, or a map's entry. */
const view: Model = {
  after({ T, self }, result) {
    const whole = identify(T, self);
    if (!tainted.has(whole) || !(result instanceof Ref)) return null;
    tainted.add(identify(T, result));
    shareHolder(identify(T, result), whole);
    return null;
  },
};

const iterator: Model = {
  after({ T, self }, result) {
    const list = identify(T, self);
    if (partOf(list, "size").live || tainted.has(list)) cursors.set(identify(T, result as Ref), { list, next: 0 });
    return null;
  },
};

const next: Model = {
  after(call, value) {
    const { T, self } = call;
    const cursor = cursors.get(identify(T, self));
    if (cursor) return element(T, partOf(cursor.list, cursor.next++), value, 0);
    const isEntry = tainted.has(identify(T, self)) && isSubtype(T, value, "Ljava/util/Map$Entry;");
    return isEntry ? view.after!(call, value) : follow(T, OBJECT, value, self);
  },
};

function extremeOf(op: string): Model {
  return {
    after({ T, args }, result) {
      const members = args.length === 1 && BOXED.has(classOf(T, result as Ref).descriptor) ? membersOf(T, args[0] as Ref) : null;
      if (members === null) return follow(T, OBJECT, result, args[0]);
      return members.map(([value, shadow]) => shadow ?? boxTerm(T, value as Ref)).reduce((a, b) => extreme(op, a, b));
    },
  };
}

/** For a call that has put the members of its argument after the `size` that the receiver had. */
function takeMembers(call: Call, size: number): void {
  const { T, self, args } = call;
  const obj = identify(T, self);
  (args.length === 2 && args[1] instanceof Ref ? membersOf(T, args[1]) : null)?.forEach(([value, shadow], n) => {
    if (shadow) tainted.add(obj);
    hold(T, value, shadow, self);
    if (isList(T, self)) partOf(obj, size + n, false).write(T, "L", value, shadow);
  });
}

const addAll: Model = {
  before(call) {
    const resized = resizes().before!(call);
    if (!(call.args[1] instanceof Ref) || !holdsSymbols(call.T, call.args[1])) return resized;
    const size = sizeOf(call.T, call.self);
    return (result) => (resized?.(result), takeMembers(call, size), null);
  },
};

/** A list that is made of an array's elements. */
const ofArray: Model = {
  after(call, list) {
    const { T } = call;
    const array = call.args[0] as Ref;
    if (identify(T, array).cells.size === 0 || arrayLength(T, array, null) > MAX_ELEMENTS) return null;
    const [size, obj] = [T.shadow, identify(T, list as Ref)];
    partOf(obj, "size", false).write(T, "I", array.length, size);
    for (let n = 0; n < array.length; n++) {
      const value = getElement(T, array, null, n, null);
      const shadow = contentShadow(T.shadow);
      if (shadow) tainted.add(obj);
      hold(T, value, shadow, list);
      partOf(obj, n, false).write(T, "L", value, shadow);
    }
    return null;
  },
};

const sized: Methods = {
  "size()I": { after: symbolicSize },
  "isEmpty()Z": { after: (call) => ((size) => size && truth(compare("eq", size, 0)))(symbolicSize(call)) },
  "clear()V": resizes(undefined, true),
};

const taken = resizes((call, value) => (call.symbolic && call.concretise(), follow(call.T, call.proto.returns, value, call.self)));

export const collections: Models = {
  "java.util.List": {
    [`get(I)${OBJECT}`]: indexed({ after: at }),
    [`set(I${OBJECT})${OBJECT}`]: indexed({ after: (call, old) => ((shadow) => (store(call, call.args[1] as number, 2), shadow))(at(call, old)) }),
    [`add(I${OBJECT})V`]: insert,
    [`remove(I)${OBJECT}`]: indexed(removeAt),
    indexOf: { after: (call) => ((tests) => tests && position(tests))(comparisons(call, () => call.self)) },
    "iterator()Ljava/util/Iterator;": iterator,
    equals: listsEqual,
  },
  "java.util.Collection": {
    ...sized,
    ...each(`add(${OBJECT})Z addLast addElement offer offerLast`, append),
    ...each("push addFirst", resizes((call) => store(call, null, 1))),
    ...each("remove removeAll removeFirst removeLast pop poll pollFirst pollLast", taken),
    addAll,
    "<init>(Ljava/util/Collection;)V": { after: (call) => (takeMembers(call, 0), null) },
    "iterator()Ljava/util/Iterator;": view,
    contains: membership((call) => () => call.self),
  },
  "java.util.Iterator": { next },
  "java.util.Map": {
    ...sized,
    put: resizes((call) => {
      store(call, null, 1);
      store(call, keyOf(call), 2);
    }),
    ...each("get getOrDefault", lookUp),
    ...each("remove putAll", taken),
    ...each("keySet values entrySet", view),
    containsKey: membership(keysOf),
  },
  "java.util.Arrays": { asList: ofArray },
  "java.util.Collections": { min: extremeOf("le"), max: extremeOf("ge") },
};
