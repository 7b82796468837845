/** Reads the live view tree. The controller's `runner/screens.py` makes a Screen of it. */

import { type Field, lang, stringOf } from "../jni/members.js";
import { Ref, type Thread, Thrown, type Value } from "../jni/thread.js";
import { classOf } from "../run/classes.js";
import { PerLife } from "../run/life.js";
import { fromF } from "../run/numbers.js";
import { digest } from "../shadow/objects.js";
import { beginReading, type Family, familyOf } from "./families.js";
import { nodesOf, readNode } from "./nodes.js";
import { Trait } from "./traits.js";
import { android, windows } from "./views.js";
import { type Entry, entryOf } from "./widgets.js";

/** By the axis and the direction that `View.canScroll` takes. */
const MORE = [[0, -1, Trait.MORE_LEFT], [0, 1, Trait.MORE_RIGHT], [1, -1, Trait.MORE_ABOVE], [1, 1, Trait.MORE_BELOW]];
const ANY_MORE = Trait.MORE_LEFT | Trait.MORE_RIGHT | Trait.MORE_ABOVE | Trait.MORE_BELOW;

export type Row = [
  kind: string, id: string, bounds: number[], traits: number, text: string, description: string, inputType: number,
  state: number[], children: Row[], entry: Entry | null,
];

/** Is shown each widget that holds a value, unless its activity has stopped. */
type Visit = (T: Thread, view: Ref) => void;

const resourceNames = new Map<number, string>([[-1, ""]]);

function numbers(T: Thread, fields: Field[], holder: Value): number[] {
  return fields.map((field) => field.get(T, holder) as number);
}

export function resourceName(T: Thread, view: Ref): string {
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

function listenersOf(T: Thread, view: Ref, family: Family): number {
  const listeners = android.listeners.get(T, view);
  const [touch, key] = listeners === 0 ? [0, 0] : [android.touchListener.get(T, listeners), android.keyListener.get(T, listeners)];
  let traits = key === 0 ? 0 : Trait.KEYS;
  if (touch instanceof Ref) traits |= Trait.CUSTOM_TOUCH | (classOf(T, touch).own ? Trait.OWN_TOUCH : 0);
  if (family.traits & Trait.EDITABLE) {
    const path = [android.editor, android.inputContent, android.actionListener];
    if (path.reduce<Value>((holder, field) => holder && field.get(T, holder), view) !== 0) traits |= Trait.EDITOR_ACTION;
  }
  return traits;
}

function listensForLongPress(T: Thread, view: Ref): boolean {
  const listeners = android.listeners.get(T, view);
  return listeners !== 0 && android.longListeners.some((field) => field.get(T, listeners) !== 0);
}

function scrollingOf(T: Thread, view: Ref): number {
  try {
    return MORE.reduce((all, [axis, sign, trait]) => (android.canScroll[axis].call(T, view, sign) ? all | trait : all), 0);
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    return 0; // A view that is not ready for the question has nothing to scroll yet.
  }
}

function traitsOf(T: Thread, view: Ref, family: Family): number {
  const flags = android.flags.get(T, view) as number;
  const state = android.privateFlags.get(T, view) as number;
  let traits = family.traits | listenersOf(T, view, family) | (family.scrolls ? scrollingOf(T, view) : 0);
  if ((flags & 0xc) === 0) traits |= Trait.VISIBLE;
  if ((flags & 0x20) === 0) traits |= Trait.ENABLED;
  if (flags & 0x4000) traits |= Trait.CLICKABLE;
  if (flags & 0x200000) traits |= Trait.LONG_CLICKABLE | (!family.text || listensForLongPress(T, view) ? Trait.HELD : 0);
  if (state & 2) traits |= Trait.FOCUSED;
  if (state & 4) traits |= Trait.SELECTED;
  if (traits & Trait.CHECKABLE && android.isChecked.call(T, view) !== 0) traits |= Trait.CHECKED;
  return traits;
}

/** From back to front. */
export function childrenOf(T: Thread, group: Ref): Ref[] {
  const children = T.elements(android.children.get(T, group), android.childCount.get(T, group) as number) as Ref[];
  if (children.length < 2) return children;
  const heights = children.map((child) => android.getZ.apply(T, [child], true) as number);
  if (heights.every((height) => height === 0)) return children;
  return [...children.keys()].sort((a, b) => fromF(heights[a]) - fromF(heights[b])).map((n) => children[n]);
}

/** `amongNodes` says that its parent draws nodes. Compose keeps a view for each layer, in groups that have no size. */
function read(T: Thread, view: Ref, x: number, y: number, visit?: Visit, amongNodes = false): Row {
  const family = familyOf(T, view);
  if (family.holds) visit?.(T, view);
  const edges = edgesOf(T, view);
  const bounds = [edges[0] + x, edges[1] + y, edges[2] + x, edges[3] + y];
  const traits = traitsOf(T, view, family);
  const editable = (traits & Trait.EDITABLE) !== 0;
  const state = family.progress ? numbers(T, android.progress, view) : editable ? android.selection.map((each) => each.call(T, view) as number) : [];
  if (traits & Trait.LIST) state.push(...numbers(T, android.listPosition, view));
  const drawn = family.hosts && traits & Trait.VISIBLE ? nodesOf(T, view).map((node) => readNode(T, node)) : [];
  const inside = family.group && !(amongNodes && bounds[0] === bounds[2]) ? childrenOf(T, view) : [];
  const scroll = inside.length > 0 ? numbers(T, android.scroll, view) : [];
  const children = inside.map((child) => read(T, child, bounds[0] - scroll[0], bounds[1] - scroll[1], visit, drawn.length > 0));
  return [
    family.name,
    resourceName(T, view),
    bounds,
    drawn.length > 0 ? traits & ~ANY_MORE : traits, // It answers for the node that was touched last.
    family.text ? stringOf(T, android.text.get(T, view)) : "",
    stringOf(T, android.description.get(T, view) || (editable ? android.hint.get(T, view) : 0)),
    editable ? (android.inputType.call(T, view) as number) : 0,
    state,
    children.concat(drawn),
    family.holds ? entryOf(T, view) : null,
  ];
}

/** Digests of the windows of stopped activities, by identity. Each is read once: nobody can touch it, and `isOnScreen` knows. */
const resting = new PerLife(() => new Map<number, string>());

/** As text, by which the controller knows a screen that it has seen before. */
export function readScreen(T: Thread, visit?: Visit): string {
  const size = numbers(T, android.size, android.metrics.call(T, android.systemResources.call(T)));
  const before = new Map(resting.get(T));
  resting.get(T).clear();
  beginReading();
  const rows = windows(T).map(({ view, root }) => {
    const [x, y] = numbers(T, android.rectEdges, android.frame.get(T, root));
    const stopped = android.stopped.get(T, root);
    const traits = numbers(T, android.windowTraits, android.attributes.get(T, root));
    if (!stopped) return [...traits, stopped, read(T, view, x, y, visit)];
    const identity = lang(T).identityHash.call(T, root) as number;
    const summary = before.get(identity) ?? digest(JSON.stringify(read(T, view, x, y)));
    resting.get(T).set(identity, summary);
    return [...traits, stopped, summary];
  });
  return JSON.stringify([size, rows]);
}
