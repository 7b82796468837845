/** Symbolic values. The controller's `model/expr.py` says what the sorts and operations mean. */

export type Sort = "I" | "J" | "F" | "D" | "Z" | "S" | "R";
export type Concrete = number | bigint | string;
export type Shadow = Term | null;

export const NULL_NAME = "null";
/** A value derived through more operations than this is taken as concrete. */
const MAX_HEIGHT = 100;

export interface Term {
  readonly op: string;
  readonly sort: Sort;
  readonly args: readonly Term[];
  readonly height: number;
  /** Whether it depends on some event's parameters, and not only on the entry state. */
  readonly tainted: boolean;
  readonly value?: Concrete;
  readonly name?: string;
}

export function constant(sort: Sort, value: Concrete): Term {
  return { op: "const", sort, args: [], height: 0, tainted: false, value };
}

export function variable(sort: Sort, name: string, value: Concrete, tainted = true): Term {
  return { op: "var", sort, args: [], height: 0, tainted, value, name };
}

/** Grows whenever code computes with an event's parameters. */
export let taintedOperations = 0;

export function apply(op: string, sort: Sort, ...args: Term[]): Term {
  let height = 0;
  let tainted = false;
  for (const arg of args) {
    if (arg.height >= height) height = arg.height + 1;
    tainted ||= arg.tainted;
  }
  if (tainted) taintedOperations++;
  return { op, sort, args, height, tainted };
}

export function bounded(shadow: Shadow): Shadow {
  return shadow && shadow.height <= MAX_HEIGHT ? shadow : null;
}

/** Leaves out a shadow that stands for an object's identity. */
export function contentShadow(shadow: Shadow | undefined): Shadow {
  return shadow && shadow.sort !== "R" ? shadow : null;
}

/** The shadow of an instruction's result. */
export function derive(op: string, sort: Sort, ...args: Term[]): Shadow {
  return bounded(apply(op, sort, ...args));
}

export function compare(op: string, term: Term, value: number): Term {
  return apply(op, "Z", term, constant(term.sort, value));
}

/** A condition as a Java boolean. */
export function truth(condition: Term): Term {
  return apply("ite", "I", condition, constant("I", 1), constant("I", 0));
}

/** The sort of a primitive type's values. */
export function sortOf(type: string): Sort {
  return "JFD".includes(type) ? (type as Sort) : "I";
}

export function portable(value: Concrete): number | string {
  return typeof value === "bigint" ? value.toString() : value;
}

/** Lays terms out as rows that refer to earlier rows, so that shared parts are sent once. */
export class TermTable {
  readonly rows: (number | string)[][] = [];
  private readonly indices = new Map<Term, number>();

  add(term: Term): number {
    let index = this.indices.get(term);
    if (index === undefined) {
      const rest = term.value === undefined ? term.args.map((arg) => this.add(arg)) : [portable(term.value), term.name ?? ""];
      this.indices.set(term, (index = this.rows.push([term.op, term.sort, ...rest]) - 1));
    }
    return index;
  }
}
