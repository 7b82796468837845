/**
 * Follows values that library code copies: into a file, a database, a Parcel or JSON, and out again. A copy has no
 * identity, so it is known by its content. That is a guess, which the values that turn up everywhere are left out of.
 */

import type { Kind } from "../jni/functions.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { PerLife } from "../run/life.js";
import { fromD, fromF } from "../run/numbers.js";
import { Cell } from "../shadow/cells.js";
import { contentOf } from "../shadow/objects.js";
import { apply, type Shadow, sortOf, type Term } from "../shadow/terms.js";
import { asValue, type Item, itemOf } from "./places.js";
import { concat, escaped, string } from "./text.js";

const COMMON = ["", "0", "1", "-1"];
const MAX_KEPT = 1000;
const MAX_PARTS = 16;
const MAX_TWINS = 16;

const kept = new PerLife(() => new Map<string, { cell: Cell; item: Item }>());

/** A store may give back a number as text, or as a number of another type. */
function keyOf([kind, value]: Item): string | null {
  const key = String(kind === "F" ? fromF(value as number) : kind === "D" ? fromD(value as bigint) : (value as string));
  return COMMON.includes(key) ? null : key;
}

function keep(T: Thread, item: Item, term: Term): void {
  const [all, key] = [kept.get(T), keyOf(item)];
  if (key === null || (all.size >= MAX_KEPT && !all.has(key))) return;
  const cell = all.get(key)?.cell ?? new Cell(null, `library.copy#${all.size + 1}`, true);
  cell.write(T, item[0], asValue(item[1]), term);
  all.set(key, { cell, item });
}

/** The text may be a statement or a line, whose parts are read back one by one. */
function keepParts(T: Thread, text: string, parts: readonly Term[]): void {
  const pattern = parts.map((part) => (part.op === "const" ? escaped(part.value as string) : "([^]*?)")).join("");
  const found = new RegExp(`^${pattern}$`).exec(text)?.slice(1);
  parts.filter((part) => part.op !== "const").forEach((part, n) => found && keep(T, ["L", found[n]], part));
  const last = parts.at(-1)!;
  if (last.op === "const" && text.endsWith("\n")) {
    keep(T, ["L", text.slice(0, -1)], concat(...parts.slice(0, -1), string((last.value as string).slice(0, -1))));
  }
}

/** Notes that library code has been given something to store. */
export function deposit(T: Thread, item: Item | null, shadow: Shadow): void {
  if (item === null || !shadow?.tainted || shadow.sort === "R") return;
  keep(T, item, shadow);
  if (shadow.op === "concat" && shadow.args.length <= MAX_PARTS) keepParts(T, item[1] as string, shadow.args);
}

/** The shadow of a value of the declared `type` that has come out of a store. */
export function withdraw(T: Thread, type: string, value: Value): Shadow {
  const item = kept.get(T).size > 0 && (value instanceof Ref || type.length === 1) ? itemOf(T, type, value) : null;
  const found = item && kept.get(T).get(keyOf(item) ?? "");
  const term = found && found.cell.read(T, found.item[0], asValue(found.item[1]));
  if (!term?.tainted) return null;
  const sort = item![0] === "L" ? "S" : sortOf(item![0]);
  if (sort === term.sort) return term;
  if (sort === "S") return "IJ".includes(term.sort) ? apply("spell", "S", term) : null;
  return apply(term.sort !== "S" ? "cast" : "IJ".includes(sort) ? "whole" : "real", sort, term);
}

/** By field: the cells that were last given a term. */
const twins = new PerLife(() => new Map<string, Cell[]>());

export function noteField(T: Thread, cell: Cell): void {
  const others = twins.get(T).get(cell.label)?.filter((each) => each !== cell) ?? [];
  twins.get(T).set(cell.label, [cell, ...others.slice(0, MAX_TWINS)]);
}

/** For a field that library code has filled, as in deserialising: the shadow of that field in the original. */
export function copiedField(T: Thread, label: string, kind: Kind, value: Value): Shadow {
  const cells = twins.get(T).get(label);
  const item = cells && value !== 0 ? itemOf(T, kind, value) : null;
  if (item === null || keyOf(item) === null) return null;
  return cells!.find((each) => each.content === contentOf(T, value))?.read(T, kind, value) ?? null;
}
