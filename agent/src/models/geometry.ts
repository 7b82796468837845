import { Field } from "../jni/members.js";
import type { Ref } from "../jni/thread.js";
import { classOf } from "../run/classes.js";
import { apply, compare, constant, type Term, truth } from "../shadow/terms.js";
import { computes, type Model, type Models } from "./model.js";

const EDGES = ["left", "top", "right", "bottom"];

function contains(sort: "I" | "F"): Model {
  let fields: Field[] | undefined;
  const test = (op: string, a: Term, b: Term) =>
    sort === "I" ? apply(op, "Z", a, b) : compare(op, apply(op === "lt" ? "cmpg" : "cmpl", "I", a, b), 0);
  return computes((call) => {
    const { T } = call;
    const rect = call.args[0] as Ref;
    fields ??= EDGES.map((edge) => new Field(T, classOf(T, rect).handle, edge, sort, false));
    const [left, top, right, bottom] = fields.map((field) => constant(sort, field.get(T, rect) as number));
    const [x, y] = [call.term(1), call.term(2)];
    return truth(apply("all", "Z", test("ge", x, left), test("lt", x, right), test("ge", y, top), test("lt", y, bottom)));
  });
}

export const geometry: Models = {
  "android.graphics.Rect": { "contains(II)Z": contains("I") },
  "android.graphics.RectF": { "contains(FF)Z": contains("F") },
};
