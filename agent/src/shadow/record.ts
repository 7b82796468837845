/** What is gathered for one Step. The controller's `runner/steps.py` reads the report. */

import { app } from "../run/life.js";
import type { Cell } from "./cells.js";
import { Obj, show } from "./objects.js";
import { type Concrete, type Term, TermTable, variable } from "./terms.js";

const MAX_DECISIONS = 2000;
/** Past this many, a loop's further turns on the entry state alone are left out: drawing code would swamp the Step. */
const MAX_STATE_DECISIONS = 100;

export class Recording {
  readonly decisions: [arm: string, condition: Term][] = [];
  readonly arms = new Set<string>();
  readonly cells: Cell[] = [];
  readonly entries = new Set<number>();
  readonly initialised = new Set<string>();
  /** New objects that library code may have kept. */
  readonly roots: Obj[] = [];
  readonly named: [obj: Obj, stem: string][] = [];
  readonly effects = new Set<string>();
  readonly ignored = new Set<string>();
  readonly opaque = new Set<string>();
  readonly concretised = new Set<string>();
  /** The references that have been checked for null. A second check would add nothing to the path condition. */
  readonly present = new Set<Term>();
  readsLibrary = false;
  /** Calls, back edges and accesses to the heap so far. */
  spent = 0;
  /** Where the first exception that left shadowed code was thrown. */
  throwSite = "";
  fault = "";
  /** Digests of the screen and of the event, which tell apart the objects that the framework hands over. */
  context = "";
  event = "";
  /** The event's parameters, as variables. */
  readonly inputs = new Map<string, Term>();
  /** Values, with their sorts, that variables of the entry state are to have in place of their own. */
  assumptions: Map<string, [sort: string, value: string]> | null = null;
  private readonly world = app.life.world;
  private readonly decided = new Set<string>();
  private serial = 0;

  setInputs(inputs: Record<string, Concrete>): void {
    for (const [name, value] of Object.entries(inputs)) this.inputs.set(name, variable(typeof value === "string" ? "S" : "I", name, value));
  }

  decide(arm: string, condition: Term): void {
    if (!condition.tainted && this.decisions.length >= MAX_STATE_DECISIONS && this.decided.has(arm)) return;
    // A person reads these, and has no use for a routine check, or for a loop's every round, unless an input has a say.
    if (!condition.tainted && app.watcher && (this.decided.has(arm) || arm.endsWith(" ok"))) return;
    this.decided.add(arm);
    if (this.isFull) this.opaque.add("constraint budget");
    else this.decisions.push([arm, condition]);
  }

  /** Once no more decisions are kept, there is nothing to be had from shadowing further calls. */
  get isFull(): boolean {
    return this.decisions.length >= MAX_DECISIONS;
  }

  /** A description that no other run has, unless it came the same way. */
  unique(): string {
    return `${app.life.world} ${this.context} ${this.event} ${this.serial++}`;
  }

  /** Takes back the names given during a Step that changed nothing, so that what follows is as if it never ran. */
  forget(): void {
    for (const [obj, stem] of this.named) {
      obj.given = "";
      app.life.stems.set(stem, (app.life.stems.get(stem) ?? 1) - 1);
    }
  }

  report(): object {
    const terms = new TermTable();
    const kept = this.survivors();
    const cells = this.cells.filter(({ owner }) => owner?.born !== this || kept.has(owner));
    const writes = cells
      .filter((cell) => cell.old !== undefined)
      .map((cell) => [cell.location, show(cell.old!), show(cell.content!), cell.shadow && terms.add(cell.shadow), cell.shared]);
    const sets = { arms: this.arms, entries: this.entries, initialised: this.initialised, effects: this.effects,
      ignored: this.ignored, opaque: this.opaque, concretised: this.concretised };
    return {
      decisions: this.decisions.map(([arm, condition]) => [arm, terms.add(condition)]),
      reads: cells.filter((cell) => cell.wasRead && !cell.shared && cell.owner?.born !== this).map((cell) => cell.location),
      readsLibrary: this.readsLibrary || cells.some((cell) => cell.wasRead && cell.shared && cell.owner?.born !== this),
      writes,
      world: [this.world, app.life.world],
      terms: terms.rows,
      throwSite: this.throwSite,
      fault: this.fault,
      ...Object.fromEntries(Object.entries(sets).map(([name, set]) => [name, [...set]])),
    };
  }

  /** The objects made in this Step that a later one can reach. Writes to the others are no writes at all. */
  private survivors(): Set<Obj> {
    const found = new Set(this.roots);
    for (const { owner, content, old } of this.cells) {
      if (old === undefined || owner?.born === this) continue;
      if (content instanceof Obj) found.add(content);
      for (const held of owner?.holds.splice(0) ?? []) found.add(held);
    }
    for (const obj of found) {
      if (obj.born !== this) continue;
      for (const { content } of obj.cells.values()) if (content instanceof Obj) found.add(content);
      for (const held of obj.holds.splice(0)) found.add(held);
    }
    return found;
  }
}

export let step = new Recording();

/** Ends the current recording, and starts the next. */
export function nextRecording(): { ended: Recording; report: object } {
  const ended = step;
  const report = ended.report();
  step = new Recording();
  if (app.life.nativeCalls > 0) step.opaque.add("a thread that runs natively");
  return { ended, report };
}
