/** Puts a value into a widget that exists only as an accessibility node, with the action that TalkBack would use. */

import { JavaClass, lazy } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { expectCopies } from "../models/following.js";
import { fromF, toF } from "../run/numbers.js";
import { step } from "../shadow/record.js";
import { apply, constant, type Shadow } from "../shadow/terms.js";
import { type Node, nodes, nodesOf, rangeOf, SET_PROGRESS, SET_TEXT, STEPS } from "./nodes.js";
import { android, frameworkClass } from "./views.js";
import { viewAt } from "./widgets.js";

const FOCUS = 1;

const api = lazy((T) => {
  const bundle = frameworkClass(T, "os.Bundle");
  return {
    putText: bundle.method("putCharSequence(Ljava/lang/String;Ljava/lang/CharSequence;)V"),
    putFloat: bundle.method("putFloat(Ljava/lang/String;F)V"),
    box: new JavaClass(T, "java.lang.Float").staticMethod("valueOf(F)Ljava/lang/Float;"),
  };
});

function perform(T: Thread, { provider, id }: Node, action: number, bundle: Value): void {
  nodes(T).perform.call(T, provider, id, action, bundle);
}

function type(T: Thread, node: Node, bundle: Ref, value: string): void {
  const text = T.string(value);
  perform(T, node, FOCUS, 0);
  api(T).putText.call(T, bundle, T.string("ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE"), text);
  expectCopies(T, text, step.inputs.get("text") ?? null);
  perform(T, node, SET_TEXT, bundle);
}

function slide(T: Thread, node: Node, bundle: Ref, value: number): void {
  const [, least, greatest] = rangeOf(T, node.info);
  const unit = toF((greatest - least) / STEPS);
  const level = toF(least + Math.fround(value * fromF(unit)));
  const input = step.inputs.get("value");
  const scaled: Shadow = input ? apply("mul", "F", apply("cast", "F", input), constant("F", unit)) : null;
  api(T).putFloat.call(T, bundle, T.string("android.view.accessibility.action.ARGUMENT_PROGRESS_VALUE"), level);
  expectCopies(T, api(T).box.call(T, level), scaled && apply("add", "F", constant("F", toF(least)), scaled));
  perform(T, node, SET_PROGRESS, bundle);
}

/** `views` leads to the view that draws the node, and `inner` from there to the node, as the index of a child at each level. */
export function enter(T: Thread, window: number, views: number[], inner: number[], value: string | number): void {
  const host = viewAt(T, window, views);
  let node: Node | undefined;
  let children = host === undefined ? [] : T.unseen(() => nodesOf(T, host));
  for (const index of inner) children = (node = children.at(index))?.children ?? [];
  if (node === undefined) return;
  const bundle = android.newBundle.construct(T);
  if (typeof value === "string") type(T, node, bundle, value);
  else slide(T, node, bundle, value);
}
