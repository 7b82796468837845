/** The parts of the framework that the UI driver uses. Fields are read directly: it is quicker, and runs no app code. */

import { jni } from "../jni/functions.js";
import { JavaClass } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";

const HOLDERS = ["EditText", "CompoundButton", "RadioButton", "RadioGroup", "AbsSpinner", "AbsSeekBar", "RatingBar", "NumberPicker", "DatePicker", "TimePicker"];

let loader: Value | undefined;

/** `name` leaves out "android.". */
export function frameworkClass(T: Thread, name: string): JavaClass {
  return new JavaClass(T, `android.${name}`, loader);
}

function resolve(T: Thread) {
  const load = (name: string) => frameworkClass(T, name);
  const ints = (owner: JavaClass, ...names: string[]) => names.map((name) => owner.field(name, "I"));
  const [view, group, text, progress, rect, root, manager, motion, key, params, checkable] = [
    "view.View", "view.ViewGroup", "widget.TextView", "widget.ProgressBar", "graphics.Rect", "view.ViewRootImpl",
    "view.WindowManagerGlobal", "view.MotionEvent", "view.KeyEvent", "view.WindowManager$LayoutParams", "widget.Checkable",
  ].map(load);
  const listeners = load("view.View$ListenerInfo");
  const resources = load("content.res.Resources");
  return {
    level: load("os.Build$VERSION").staticField("SDK_INT", "I").get(T) as number,
    /** The widgets that hold a value. */
    holders: new Map(HOLDERS.map((name) => [name, load(`widget.${name}`)])),
    newBundle: load("os.Bundle").method("<init>()V"),
    classes: { view, group, text, progress, checkable, list: load("widget.AbsListView"), edit: load("widget.EditText"), slider: load("widget.AbsSeekBar") },
    edges: ints(view, "mLeft", "mTop", "mRight", "mBottom"),
    scroll: ints(view, "mScrollX", "mScrollY"),
    flags: view.field("mViewFlags", "I"),
    privateFlags: view.field("mPrivateFlags", "I"),
    id: view.field("mID", "I"),
    description: view.field("mContentDescription", "Ljava/lang/CharSequence;"),
    listeners: view.field("mListenerInfo", "Landroid/view/View$ListenerInfo;"),
    touchListener: listeners.field("mOnTouchListener", "Landroid/view/View$OnTouchListener;"),
    longListeners: ["LongClick", "CreateContextMenu"].map((name) => listeners.field(`mOn${name}Listener`, `Landroid/view/View$On${name}Listener;`)),
    keyListener: listeners.field("mOnKeyListener", "Landroid/view/View$OnKeyListener;"),
    editor: text.field("mEditor", "Landroid/widget/Editor;"),
    inputContent: load("widget.Editor").field("mInputContentType", "Landroid/widget/Editor$InputContentType;"),
    actionListener: load("widget.Editor$InputContentType").field("onEditorActionListener", "Landroid/widget/TextView$OnEditorActionListener;"),
    canScroll: ["Horizontally", "Vertically"].map((axis) => view.method(`canScroll${axis}(I)Z`)),
    parent: view.field("mParent", "Landroid/view/ViewParent;"),
    attachInfo: view.field("mAttachInfo", "Landroid/view/View$AttachInfo;"),
    rootOf: load("view.View$AttachInfo").field("mViewRootImpl", "Landroid/view/ViewRootImpl;"),
    hasIdentityMatrix: view.method("hasIdentityMatrix()Z"),
    getHitRect: view.method("getHitRect(Landroid/graphics/Rect;)V"),
    getZ: view.method("getZ()F"),
    getResources: view.method("getResources()Landroid/content/res/Resources;"),
    entryName: resources.method("getResourceEntryName(I)Ljava/lang/String;"),
    children: group.field("mChildren", "[Landroid/view/View;"),
    childCount: group.field("mChildrenCount", "I"),
    text: text.field("mText", "Ljava/lang/CharSequence;"),
    hint: text.field("mHint", "Ljava/lang/CharSequence;"),
    inputType: text.method("getInputType()I"),
    selection: ["Start", "End"].map((edge) => text.method(`getSelection${edge}()I`)),
    isChecked: checkable.method("isChecked()Z"),
    progress: ints(progress, "mProgress", "mMax"),
    listPosition: ints(load("widget.AdapterView"), "mFirstPosition", "mSelectedPosition"),
    newRect: rect.method("<init>()V"),
    rectEdges: ints(rect, "left", "top", "right", "bottom"),
    windowManager: manager.staticMethod("getInstance()Landroid/view/WindowManagerGlobal;"),
    roots: manager.field("mViews", "Ljava/util/ArrayList;"),
    toArray: new JavaClass(T, "java.util.ArrayList").method("toArray()[Ljava/lang/Object;"),
    viewRoot: root,
    frame: root.field("mWinFrame", "Landroid/graphics/Rect;"),
    stopped: root.field("mStopped", "Z"),
    attributes: root.field("mWindowAttributes", "Landroid/view/WindowManager$LayoutParams;"),
    windowTraits: ints(params, "type", "flags"),
    dispatch: root.method("dispatchInputEvent(Landroid/view/InputEvent;)V"),
    systemResources: resources.staticMethod("getSystem()Landroid/content/res/Resources;"),
    metrics: resources.method("getDisplayMetrics()Landroid/util/DisplayMetrics;"),
    size: ints(load("util.DisplayMetrics"), "widthPixels", "heightPixels"),
    uptime: load("os.SystemClock").staticMethod("uptimeMillis()J"),
    obtainTouch: motion.staticMethod("obtain(JJIFFI)Landroid/view/MotionEvent;"),
    setSource: motion.method("setSource(I)V"),
    offsetLocation: motion.method("offsetLocation(FF)V"),
    newKey: key.method("<init>(JJIIIIIIII)V"),
  };
}

export let android: ReturnType<typeof resolve>;

export function resolveFramework(T: Thread, framework: Value): void {
  loader ??= framework instanceof Ref ? new Ref(jni.newGlobalRef(T.env, framework.handle)) : 0;
  android ??= resolve(T);
}

/** Whether the view is in a window that is read after each event, so that a change to it shows in the screen's digest. */
export function isOnScreen(T: Thread, view: Ref): boolean {
  const attached = android !== undefined && android.classes.view.holds(T, view) ? android.attachInfo.get(T, view) : 0;
  return attached !== 0 && android.stopped.get(T, android.rootOf.get(T, attached)) === 0;
}

/** Each window's root view and its ViewRootImpl, in the order of their creation. */
export function windows(T: Thread): { view: Ref; root: Ref }[] {
  const views = T.elements(android.toArray.call(T, android.roots.get(T, android.windowManager.call(T))));
  return (views as Ref[])
    .map((view) => ({ view, root: android.parent.get(T, view) as Ref }))
    .filter(({ root }) => android.viewRoot.holds(T, root));
}
