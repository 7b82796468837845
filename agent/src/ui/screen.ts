/** Reads the live view tree. The controller's `runner/screens.py` makes a Screen of it. */

import { type Field, stringOf } from "../jni/members.js";
import { Ref, type Thread, Thrown, type Value } from "../jni/thread.js";
import { classOf, type Klass, nameOf } from "../run/classes.js";
import { fromF } from "../run/numbers.js";
import { android, windows } from "./views.js";

/** As in the controller's `model/screen.py`. */
const Trait = {
  VISIBLE: 1, ENABLED: 2, CLICKABLE: 4, LONG_CLICKABLE: 8, CUSTOM_TOUCH: 16, LIST: 32, EDITABLE: 64, CHECKABLE: 128,
  CHECKED: 256, FOCUSED: 512, SELECTED: 1024, SCROLLABLE: 2048, SLIDER: 4096,
};
const TOUCH_METHODS = ["onTouchEvent", "dispatchTouchEvent", "onInterceptTouchEvent"].map((name) => `${name}(Landroid/view/MotionEvent;)Z`);

type Row = [
  kind: string, id: string, bounds: number[], traits: number, text: string, description: string, inputType: number,
  state: number[], children: Row[],
];

interface Family {
  name: string;
  traits: number;
  group: boolean;
  text: boolean;
  progress: boolean;
}

const families = new Map<string, Family>();
const resourceNames = new Map<number, string>([[-1, ""]]);

function numbers(T: Thread, fields: Field[], holder: Value): number[] {
  return fields.map((field) => field.get(T, holder) as number);
}

function overridesTouch(T: Thread, klass: Klass, group: boolean): boolean {
  let base = klass;
  while (!/^L(android|com\/android\/internal)\/(?!support\/)/.test(base.descriptor)) base = base.parent(T)!;
  return TOUCH_METHODS.slice(0, group ? 3 : 2).some((each) => !klass.method(T, each, false).id.equals(base.method(T, each, false).id));
}

function familyOf(T: Thread, view: Ref): Family {
  const klass = classOf(T, view);
  let family = families.get(klass.descriptor);
  if (family === undefined) {
    const is = (name: keyof typeof android.classes) => android.classes[name].holds(T, view);
    const traits = (is("list") ? Trait.LIST : 0) | (is("edit") ? Trait.EDITABLE : 0) | (is("slider") ? Trait.SLIDER : 0) |
      (is("checkable") ? Trait.CHECKABLE : 0) | (overridesTouch(T, klass, is("group")) ? Trait.CUSTOM_TOUCH : 0);
    family = { name: nameOf(klass.descriptor), traits, group: is("group"), text: is("text"), progress: is("progress") };
    families.set(klass.descriptor, family);
  }
  return family;
}

function resourceName(T: Thread, view: Ref): string {
  const id = android.id.get(T, view) as number;
  if (!resourceNames.has(id)) {
    try {
      resourceNames.set(id, T.text(android.entryName.call(T, android.getResources.call(T, view), id)));
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      resourceNames.set(id, ""); // The app made the id up.
    }
  }
  return resourceNames.get(id)!;
}

/** In the parent's coordinates. */
function edgesOf(T: Thread, view: Ref): number[] {
  if (android.hasIdentityMatrix.call(T, view) !== 0) return numbers(T, android.edges, view);
  const rect = android.newRect.construct(T);
  android.getHitRect.apply(T, [view, rect], true);
  return numbers(T, android.rectEdges, rect);
}

function traitsOf(T: Thread, view: Ref, family: Family): number {
  const flags = android.flags.get(T, view) as number;
  const state = android.privateFlags.get(T, view) as number;
  const listeners = android.listeners.get(T, view);
  let { traits } = family;
  if ((flags & 0xc) === 0) traits |= Trait.VISIBLE;
  if ((flags & 0x20) === 0) traits |= Trait.ENABLED;
  if (flags & 0x4000) traits |= Trait.CLICKABLE;
  if (flags & 0x200000) traits |= Trait.LONG_CLICKABLE;
  if (state & 2) traits |= Trait.FOCUSED;
  if (state & 4) traits |= Trait.SELECTED;
  if (listeners !== 0 && android.touchListener.get(T, listeners) !== 0) traits |= Trait.CUSTOM_TOUCH;
  if (traits & Trait.CHECKABLE && android.isChecked.call(T, view) !== 0) traits |= Trait.CHECKED;
  return traits;
}

/** From back to front. */
export function childrenOf(T: Thread, group: Ref): Ref[] {
  const children = T.elements(android.children.get(T, group), android.childCount.get(T, group) as number) as Ref[];
  if (children.length < 2) return children;
  const heights = new Map(children.map((child) => [child, fromF(android.getZ.apply(T, [child], true) as number)]));
  return children.sort((a, b) => heights.get(a)! - heights.get(b)!);
}

function read(T: Thread, view: Ref, x: number, y: number): Row {
  const family = familyOf(T, view);
  const bounds = edgesOf(T, view).map((edge, n) => edge + (n % 2 === 0 ? x : y));
  const traits = traitsOf(T, view, family);
  const editable = (traits & Trait.EDITABLE) !== 0;
  const state = family.progress ? numbers(T, android.progress, view) : editable ? android.selection.map((each) => each.call(T, view) as number) : [];
  if (traits & Trait.LIST) state.push(...numbers(T, android.listPosition, view));
  const [scrollX, scrollY] = family.group ? numbers(T, android.scroll, view) : [];
  return [
    family.name,
    resourceName(T, view),
    bounds,
    traits,
    family.text ? stringOf(T, android.text.get(T, view)) : "",
    stringOf(T, android.description.get(T, view) || (editable ? android.hint.get(T, view) : 0)),
    editable ? (android.inputType.call(T, view) as number) : 0,
    state,
    family.group ? childrenOf(T, view).map((child) => read(T, child, bounds[0] - scrollX, bounds[1] - scrollY)) : [],
  ];
}

/** As text, by which the controller knows a screen that it has seen before. */
export function readScreen(T: Thread): string {
  const size = numbers(T, android.size, android.metrics.call(T, android.systemResources.call(T)));
  const rows = windows(T).map(({ view, root }) => {
    const [x, y] = numbers(T, android.rectEdges, android.frame.get(T, root));
    return [...numbers(T, android.windowTraits, android.attributes.get(T, root)), android.stopped.get(T, root), read(T, view, x, y)];
  });
  return JSON.stringify([size, rows]);
}
