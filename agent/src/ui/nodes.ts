/** Widgets that are not views: Compose and some custom views draw their own, and describe them as accessibility nodes. */

import { lazy, stringOf } from "../jni/members.js";
import { type Ref, type Thread, Thrown, type Value } from "../jni/thread.js";
import { fromF } from "../run/numbers.js";
import type { Row } from "./screen.js";
import { Trait } from "./traits.js";
import { android, frameworkClass } from "./views.js";
import type { Entry } from "./widgets.js";

export const SET_TEXT = 0x200000;
export const SET_PROGRESS = 0x0102003d;
/** A node's slider has a range of floats, and an event has whole numbers: so many equal steps of it. */
export const STEPS = 100;
const HOST = -1;
const IS_PASSWORD = 0x100;
const TEXT_PASSWORD = 0x81;
/** A provider is the app's code, and may describe a tree without end. */
const MAX_NODES = 1000;

/** By the id of an AccessibilityAction that the node offers. */
const ACTIONS = new Map([
  [0x10, Trait.CLICKABLE], [0x20, Trait.LONG_CLICKABLE], [SET_TEXT, Trait.EDITABLE], [SET_PROGRESS, Trait.SLIDER],
  [0x40000, Trait.DRAGGABLE], [0x80000, Trait.DRAGGABLE], [0x100000, Trait.DRAGGABLE],
  [0x01020038, Trait.MORE_ABOVE], [0x01020039, Trait.MORE_LEFT], [0x0102003a, Trait.MORE_BELOW], [0x0102003b, Trait.MORE_RIGHT],
]);
/** By the bit of AccessibilityNodeInfo.mBooleanProperties. */
const PROPERTIES = [
  [0x1, Trait.CHECKABLE], [0x2, Trait.CHECKED], [0x8, Trait.FOCUSED], [0x10, Trait.SELECTED], [0x20, Trait.CLICKABLE],
  [0x80, Trait.ENABLED], [0x800, Trait.VISIBLE],
];

export const nodes = lazy((T) => {
  const [node, provider, action, range] = ["Info", "Provider", "Info$AccessibilityAction", "Info$RangeInfo"].map((name) =>
    frameworkClass(T, `view.accessibility.AccessibilityNode${name}`));
  const text = (name: string) => node.field(name, "Ljava/lang/CharSequence;");
  return {
    provider: frameworkClass(T, "view.View").method("getAccessibilityNodeProvider()Landroid/view/accessibility/AccessibilityNodeProvider;"),
    create: provider.method("createAccessibilityNodeInfo(I)Landroid/view/accessibility/AccessibilityNodeInfo;"),
    perform: provider.method("performAction(IILandroid/os/Bundle;)Z"),
    childCount: node.method("getChildCount()I"),
    childId: node.method("getChildId(I)J"),
    properties: node.field("mBooleanProperties", "I"),
    bounds: node.field("mBoundsInScreen", "Landroid/graphics/Rect;"),
    actions: node.field("mActions", "Ljava/util/ArrayList;"),
    actionId: action.field("mActionId", "I"),
    kind: text("mClassName"),
    text: text("mText"),
    description: text("mContentDescription"),
    name: node.field("mViewIdResourceName", "Ljava/lang/String;"),
    inputType: node.field("mInputType", "I"),
    maxLength: node.method("getMaxTextLength()I"),
    range: node.method("getRangeInfo()Landroid/view/accessibility/AccessibilityNodeInfo$RangeInfo;"),
    limits: ["Current", "Min", "Max"].map((name) => range.method(`get${name}()F`)),
  };
});

export interface Node {
  provider: Ref;
  id: number;
  info: Ref;
  children: Node[];
}

/** The nodes that a view draws itself. Its child views are left out, since the view tree has them. */
export function nodesOf(T: Thread, view: Ref): Node[] {
  const api = nodes(T);
  const seen = new Set([HOST]);
  const fetch = (provider: Ref, id: number): Node[] => {
    const info = api.create.call(T, provider, id) as Ref | 0;
    if (info === 0) return [];
    const children = Array.from({ length: api.childCount.call(T, info) as number }, (_, n) => {
      const child = Number((api.childId.call(T, info, n) as bigint) >> 32n);
      return seen.has(child) || seen.add(child).size > MAX_NODES ? [] : fetch(provider, child);
    });
    return [{ provider, id, info, children: children.flat() }];
  };
  try {
    const provider = api.provider.call(T, view) as Ref | 0;
    return provider === 0 ? [] : (fetch(provider, HOST).at(0)?.children ?? []);
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    return []; // Some providers refuse while no accessibility service is on. The view is still touched as a whole.
  }
}

function traitsOf(T: Thread, info: Ref): number {
  const api = nodes(T);
  const properties = api.properties.get(T, info) as number;
  const actions = api.actions.get(T, info);
  let traits = Trait.VIRTUAL;
  for (const [bit, trait] of PROPERTIES) if (properties & bit) traits |= trait;
  for (const action of actions === 0 ? [] : T.elements(android.toArray.call(T, actions))) {
    traits |= ACTIONS.get(api.actionId.get(T, action) as number) ?? 0;
  }
  return (traits & (Trait.LONG_CLICKABLE | Trait.EDITABLE)) === Trait.LONG_CLICKABLE ? traits | Trait.HELD : traits;
}

/** A slider's value and its limits. */
export function rangeOf(T: Thread, info: Ref): number[] {
  const range: Value = nodes(T).range.call(T, info);
  return range === 0 ? [] : nodes(T).limits.map((limit) => fromF(limit.call(T, range) as number));
}

function entryOf(T: Thread, info: Ref, traits: number): Entry | null {
  if (traits & Trait.EDITABLE) {
    const limit = nodes(T).maxLength.call(T, info) as number;
    return ["text", 0, limit < 0 ? 0x7fffffff : limit, [], ""];
  }
  const [level, least, greatest] = traits & Trait.SLIDER ? rangeOf(T, info) : [];
  return greatest > least ? ["set", 0, STEPS, [Math.round((STEPS * (level - least)) / (greatest - least))], ""] : null;
}

/** Compose sets no input type, but says which fields hold passwords. */
function inputTypeOf(T: Thread, info: Ref): number {
  const isPassword = (nodes(T).properties.get(T, info) as number) & IS_PASSWORD;
  return (nodes(T).inputType.get(T, info) as number) || (isPassword ? TEXT_PASSWORD : 0);
}

export function readNode(T: Thread, { info, children }: Node): Row {
  const api = nodes(T);
  const traits = traitsOf(T, info);
  const bounds = api.bounds.get(T, info);
  return [
    stringOf(T, api.kind.get(T, info)),
    T.text(api.name.get(T, info)),
    android.rectEdges.map((edge) => edge.get(T, bounds) as number),
    traits,
    stringOf(T, api.text.get(T, info)),
    stringOf(T, api.description.get(T, info)),
    traits & Trait.EDITABLE ? inputTypeOf(T, info) : 0,
    [],
    children.map((child) => readNode(T, child)),
    entryOf(T, info, traits),
  ];
}
