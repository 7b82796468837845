/** Text fields, check boxes, spinners, sliders and pickers: their getters, setters and listeners. */

import { STRING } from "../jni/members.js";
import { Ref, type Thread, type Value } from "../jni/thread.js";
import { classOf } from "../run/classes.js";
import { PerLife } from "../run/life.js";
import { fromF } from "../run/numbers.js";
import { identify } from "../shadow/objects.js";
import { step } from "../shadow/record.js";
import { apply, compare, constant, type Shadow, type Term } from "../shadow/terms.js";
import { android } from "../ui/views.js";
import { follow } from "./following.js";
import { type Call, each, invoke, type Model, type Models } from "./model.js";
import { buffers, isString, textOf } from "./places.js";
import { anyProperty, type Property, propertyOf } from "./properties.js";
import { concat, lengthOf, string } from "./text.js";

/** The properties that are numbers: the class that has each, its getter, and its setter if that takes it alone. */
const NUMBERS = {
  checked: ["CompoundButton", "isChecked()Z", "setChecked(Z)V"],
  choice: ["RadioGroup", "getCheckedRadioButtonId()I", "check(I)V"],
  position: ["AbsSpinner", "getSelectedItemPosition()I", "setSelection"],
  progress: ["AbsSeekBar", "getProgress()I", "setProgress"],
  value: ["NumberPicker", "getValue()I", "setValue(I)V"],
  year: ["DatePicker", "getYear()I"],
  month: ["DatePicker", "getMonth()I"],
  day: ["DatePicker", "getDayOfMonth()I"],
  hour: ["TimePicker", "getHour()I", "setHour(I)V"],
  minute: ["TimePicker", "getMinute()I", "setMinute(I)V"],
};
export type Name = keyof typeof NUMBERS;

export function isA(T: Thread, name: string, value: Value): value is Ref {
  return android.holders.get(name)!.holds(T, value);
}

function numberProperty(T: Thread, view: Value, name: Name): Property {
  return propertyOf(T, view, name, name === "checked" && !isA(T, "RadioButton", view));
}

export function numberIn(T: Thread, view: Value, name: Name): number {
  return invoke(T, view, NUMBERS[name][1]) as number;
}

export function expectNumber(T: Thread, view: Value, name: Name, value: number, shadow: Shadow): () => void {
  return numberProperty(T, view, name).expect(T, () => numberIn(T, view, name), value, shadow);
}

function shadowOf(T: Thread, view: Value, name: Name, value?: Value): Shadow {
  if (!anyProperty(T) || !isA(T, NUMBERS[name][0], view)) return null;
  const actual = numberIn(T, view, name);
  return value === undefined || value === actual ? numberProperty(T, view, name).get(T, actual) : null;
}

const getter = (name: Name): Model => ({ after: ({ T, self }) => shadowOf(T, self, name) });

function setter(name: Name): Model {
  return {
    before(call) {
      if (!call.symbolic && !anyProperty(call.T)) return null;
      const done = expectNumber(call.T, call.self, name, call.args[1] as number, call.shadow(1));
      return () => (done(), null);
    },
  };
}

/** A rating is the progress in steps of a fraction of a star. */
function rating(T: Thread, bar: Value): Shadow {
  const progress = shadowOf(T, bar, "progress");
  if (progress === null) return null;
  const perStar = invoke(T, bar, "getProgressPerStar()F") as number;
  return fromF(perStar) > 0 ? apply("div", "F", apply("cast", "F", progress), constant("F", perStar)) : null;
}

const MAX_CHOICES = 64;

/** A spinner's item, where they are all strings. */
const selectedItem: Model = {
  after({ T, self }, item) {
    const position = isString(T, item) ? shadowOf(T, self, "position") : null;
    const count = position ? (invoke(T, self, "getCount()I") as number) : Infinity;
    const items = count > MAX_CHOICES ? [0] : Array.from({ length: count }, (_, n) => invoke(T, self, "getItemAtPosition(I)Ljava/lang/Object;", n));
    if (!items.every((other) => isString(T, other))) return follow(T, STRING, item);
    return items.reduce<Term>((rest, other, n) => apply("ite", "S", compare("eq", position!, n), string(T.text(other)), rest), string(""));
  },
};

const shownText = (T: Thread, view: Value) => textOf(T, android.text.get(T, view));
/** The text field whose watchers are being told of a change. */
let changing: Property | null = null;

/** The field that was typed into last. */
const typedInto = new PerLife<{ property?: Property }>(() => ({}));

/** The shadow of a text that the framework may have taken from that field, as a Preference's dialog does. */
export function lastTyped(T: Thread, text: string): Shadow {
  const { property } = typedInto.get(T);
  return property?.holds(T, text) ? property.get(T, text) : null;
}

/** Announces that a TextView is about to hold `text`. */
export function expectText(T: Thread, view: Value, text: string, shadow: Shadow): () => void {
  const property = propertyOf(T, view, "text");
  const done = property.expect(T, () => shownText(T, view), text, shadow);
  if (shadow && shadow === step.inputs.get("text")) typedInto.get(T).property = property;
  const outer = changing;
  changing = property;
  return () => {
    changing = outer;
    done();
  };
}

/** For text that a person has just typed: makes what the field holds now the event's `text`. */
export function noticeText(T: Thread, view: Value): void {
  changing = propertyOf(T, view, "text");
  changing.write(T, "L", shownText(T, view), step.inputs.get("text") ?? null);
}

function bind(T: Thread, text: Value, property: Property | null): Shadow {
  if (!(text instanceof Ref) || !property?.live) return null;
  if (isString(T, text)) return property.get(T, T.text(text));
  buffers.set(identify(T, text), property);
  return null;
}

function textSetter(result: (call: Call, old: () => string) => [string, Shadow]): Model {
  const pending = new WeakMap<Call, () => void>();
  const finish = (call: Call) => (pending.get(call)?.(), null);
  return {
    before(call) {
      const { T, self } = call;
      if (!call.type(1).endsWith("CharSequence;") || call.type(2) === "I") return void (call.symbolic && writeAnyway(call));
      if (anyProperty(T) || call.textShadow(1)) pending.set(call, expectText(T, self, ...result(call, () => shownText(T, self))));
    },
    after: finish,
    threw: finish,
  };
}

/** The screen shows only the concrete effect of a call. One that depends on an input is a write even if that is none. */
function writeAnyway(call: Call): void {
  call.concretise();
  identify(call.T, call.self).change(step.unique());
}

const textView = {
  ...each<Model>("getText getEditableText", { after: ({ T, self }, text) => (anyProperty(T) ? bind(T, text, propertyOf(T, self, "text")) : null) }),
  "length()I": {
    after({ T, self }) {
      const text = anyProperty(T) ? propertyOf(T, self, "text").get(T, shownText(T, self)) : null;
      return text && lengthOf(text);
    },
  } as Model,
  ...each("setText setTextKeepState", textSetter((call) => [textOf(call.T, call.args[1]), call.textShadow(1)])),
  append: textSetter((call, old) => {
    const [before, added] = [old(), call.textShadow(1)];
    const held = propertyOf(call.T, call.self, "text").get(call.T, before);
    return [before + textOf(call.T, call.args[1]), (held ?? added) && concat(held ?? string(before), call.text(1))];
  }),
};

export const widgets: Models = { "android.widget.TextView": textView };
for (const [name, [owner, get, set]] of Object.entries(NUMBERS) as [Name, string[]][]) {
  Object.assign((widgets[`android.widget.${owner}`] ??= {}), { [get]: getter(name) }, set && { [set]: setter(name) });
}
widgets["android.widget.AbsSpinner"].getSelectedItem = selectedItem;
widgets["android.widget.RatingBar"] = { getRating: { after: ({ T, self }) => rating(T, self) } };
Object.assign(widgets["android.widget.TimePicker"], { getCurrentHour: getter("hour"), getCurrentMinute: getter("minute") });

type Listener = (T: Thread, args: Value[]) => Shadow[];

/** For a listener that is given the widget, then these of its properties. */
function reports(...names: (Name | null)[]): Listener {
  return (T, [, view, ...values]) => [null, null, ...names.map((name, n) => name && shadowOf(T, view, name, values[n]))];
}

const watcher: Listener = (T, [, text]) => [null, bind(T, text, changing)];
const W = "Landroid/widget/";

/** By signature: the shadows of a listener's receiver and arguments. */
export const listeners: Record<string, Listener> = {
  "beforeTextChanged(Ljava/lang/CharSequence;III)V": watcher,
  "onTextChanged(Ljava/lang/CharSequence;III)V": (T, args) => {
    const typed = step.inputs.get("text");
    return [...watcher(T, args), null, null, typed && textOf(T, args[1]) === typed.value ? lengthOf(typed) : null];
  },
  "afterTextChanged(Landroid/text/Editable;)V": watcher,
  "filter(Ljava/lang/CharSequence;IILandroid/text/Spanned;II)Ljava/lang/CharSequence;": (T, [, source]) => {
    const typed = step.inputs.get("text");
    return typed && isString(T, source) && T.text(source) === typed.value ? [null, typed, null, lengthOf(typed)] : [];
  },
  ...each("onQueryTextChange(Ljava/lang/String;)Z onQueryTextSubmit(Ljava/lang/String;)Z", watcher),
  "onPreferenceChange(Landroid/preference/Preference;Ljava/lang/Object;)Z": (T, [, , value]) => [
    null, null, isString(T, value) ? lastTyped(T, T.text(value)) : null,
  ],
  [`onCheckedChanged(${W}CompoundButton;Z)V`]: reports("checked"),
  [`onCheckedChanged(${W}RadioGroup;I)V`]: reports("choice"),
  [`onItemSelected(${W}AdapterView;Landroid/view/View;IJ)V`]: reports(null, "position"),
  [`onProgressChanged(${W}SeekBar;IZ)V`]: reports("progress"),
  [`onRatingChanged(${W}RatingBar;FZ)V`]: (T, [, bar]) => [null, null, rating(T, bar)],
  [`onValueChange(${W}NumberPicker;II)V`]: reports(null, "value"),
  ...each(`onDateChanged(${W}DatePicker;III)V onDateSet(${W}DatePicker;III)V`, reports("year", "month", "day")),
  ...each(`onTimeChanged(${W}TimePicker;II)V onTimeSet(${W}TimePicker;II)V`, reports("hour", "minute")),
};

const namesByClass = new Map<string, (Name | "text")[]>();

/** Records what the user and the framework have done to a widget, for a Step that is to stand as a summary. */
export function surveyWidget(T: Thread, view: Ref): void {
  const { descriptor } = classOf(T, view);
  if (!namesByClass.has(descriptor)) {
    const numbers = (Object.keys(NUMBERS) as Name[]).filter((name) => isA(T, NUMBERS[name][0], view));
    namesByClass.set(descriptor, isA(T, "EditText", view) ? ["text"] : numbers);
  }
  for (const name of namesByClass.get(descriptor)!) {
    if (name === "text") propertyOf(T, view, name).survey(T, shownText(T, view));
    else numberProperty(T, view, name).survey(T, numberIn(T, view, name));
  }
}
