/** What a view's class says about it. Worked out once for each class, since the screen is read after every event. */

import type { Ref, Thread } from "../jni/thread.js";
import { classOf, type Klass, nameOf } from "../run/classes.js";
import { PerLife } from "../run/life.js";
import { Trait } from "./traits.js";
import { android } from "./views.js";

export interface Family {
  name: string;
  traits: number;
  group: boolean;
  text: boolean;
  progress: boolean;
  /** Whether a user can give it a value. */
  holds: boolean;
  /** Whether to ask it if it can scroll. */
  scrolls: boolean;
  /** Whether to ask it for accessibility nodes. */
  hosts: boolean;
}

const TOUCH = ["onTouchEvent", "dispatchTouchEvent"].map((name) => `${name}(Landroid/view/MotionEvent;)Z`);
const INTERCEPT = "onInterceptTouchEvent(Landroid/view/MotionEvent;)Z";
const KEYS = [...["Down", "Up", "LongPress"].map((name) => `onKey${name}(ILandroid/view/KeyEvent;)Z`), "dispatchKeyEvent(Landroid/view/KeyEvent;)Z"];
const SCROLL = ["Horizontal", "Vertical"].flatMap((axis) => [`compute${axis}ScrollRange()I`, `canScroll${axis}ly(I)Z`]);
const FRAMEWORK = /^L(android|com\/android\/internal)\/(?!support\/)/;
/** Layout files name these classes, so R8 leaves their names alone. */
const NAMED: [RegExp, number][] = [
  [/^L(android\/webkit\/WebView|io\/flutter\/.*\/Flutter\w*View);/, Trait.OPAQUE],
  [/\/RecyclerView;/, Trait.RECYCLER],
  [/\/SwipeRefreshLayout;/, Trait.DRAGGABLE],
];

const families = new Map<string, Family>();

function ancestor(T: Thread, klass: Klass, test: (each: Klass) => boolean): Klass {
  return test(klass) ? klass : ancestor(T, klass.parent(T)!, test);
}

function describe(T: Thread, view: Ref, klass: Klass): Family {
  const is = (name: keyof typeof android.classes) => android.classes[name].holds(T, view);
  const overrides = (base: Klass, methods: string[]) =>
    methods.some((each) => !klass.method(T, each, false).id.equals(base.method(T, each, false).id));
  const framework = ancestor(T, klass, (each) => FRAMEWORK.test(each.descriptor));
  const library = ancestor(T, klass, (each) => !each.own);
  const group = is("group");
  const touch = group ? [...TOUCH, INTERCEPT] : TOUCH;
  const { superclasses } = klass.lineage(T);
  const tests: [boolean, number][] = [
    [is("list"), Trait.LIST],
    [is("edit"), Trait.EDITABLE],
    [is("slider"), Trait.SLIDER],
    [is("checkable"), Trait.CHECKABLE],
    [overrides(framework, touch), Trait.CUSTOM_TOUCH],
    [overrides(library, touch), Trait.OWN_TOUCH],
    [overrides(library, KEYS), Trait.KEYS],
    ...NAMED.map(([pattern, trait]): [boolean, number] => [superclasses.some((each) => pattern.test(each)), trait]),
  ];
  const traits = tests.reduce((all, [holds, trait]) => (holds ? all | trait : all), 0);
  const base = ancestor(T, klass, (each) => each.descriptor === "Landroid/view/View;");
  return {
    name: nameOf(klass.descriptor),
    traits,
    group,
    text: is("text"),
    progress: is("progress"),
    holds: [...android.holders.values()].some((each) => each.holds(T, view)),
    scrolls: !is("text") && overrides(base, SCROLL),
    hosts: (traits & (Trait.CUSTOM_TOUCH | Trait.OPAQUE)) === Trait.CUSTOM_TOUCH && !is("text"),
  };
}

/** The classes of the views in the order of the last reading. Checking one is far cheaper than looking it up. */
const order = new PerLife<(Klass | undefined)[]>(() => []);
let position = 0;

export function beginReading(): void {
  position = 0;
}

export function familyOf(T: Thread, view: Ref): Family {
  const known = order.get(T);
  const klass = classOf(T, view, known[position]);
  known[position++] = klass;
  let family = families.get(klass.descriptor);
  if (family === undefined) families.set(klass.descriptor, (family = describe(T, view, klass)));
  return family;
}
