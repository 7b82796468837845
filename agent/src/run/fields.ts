import { Field } from "../jni/members.js";
import type { Ref, Thread, Value } from "../jni/thread.js";
import { copiedField, noteField } from "../models/copies.js";
import { follow, hold } from "../models/following.js";
import { assumed } from "../shadow/assumptions.js";
import { Cell } from "../shadow/cells.js";
import { identify } from "../shadow/objects.js";
import type { Shadow } from "../shadow/terms.js";
import { checkNull } from "./checks.js";
import { loadClass, nameOf } from "./classes.js";
import { app, PerLife } from "./life.js";

/** A field that an instruction names. */
export class FieldLink {
  private readonly label: string;
  private readonly shared: boolean;
  private readonly field: PerLife<Field>;

  constructor(owner: string, name: string, private readonly type: string, private readonly isStatic: boolean) {
    this.label = `${nameOf(owner)}.${name}`;
    this.shared = !app.scope.has(owner);
    this.field = new PerLife((T) => new Field(T, loadClass(T, owner).handle, name, type, isStatic));
  }

  get(T: Thread, self: Value, selfShadow: Shadow): Value {
    if (!this.isStatic) checkNull(T, self, selfShadow);
    const field = this.field.get(T);
    const value = field.get(T, self);
    const cell = this.cell(T, self);
    T.shadow = cell.read(T, field.kind, value);
    if (cell.content === undefined && (cell.owner?.born === null || cell.owner?.handedIn)) T.shadow = copiedField(T, this.label, field.kind, value) ?? T.shadow;
    // R8 inlines a library's getters and setters into the app's code.
    if (this.shared && !T.shadow?.tainted) T.shadow = follow(T, this.type, value, self) ?? T.shadow;
    return assumed(T, value);
  }

  put(T: Thread, self: Value, selfShadow: Shadow, value: Value, shadow: Shadow): void {
    if (!this.isStatic) checkNull(T, self, selfShadow);
    const field = this.field.get(T);
    const cell = this.cell(T, self);
    cell.write(T, field.kind, value, shadow, () => field.get(T, self));
    if (shadow?.tainted && !this.shared) noteField(T, cell);
    if (this.shared) hold(T, value, shadow, self);
    field.set(T, self, value);
  }

  private cell(T: Thread, self: Value): Cell {
    const owner = this.isStatic ? null : identify(T, self as Ref);
    const cells = owner?.cells ?? app.life.statics;
    let cell = cells.get(this.label);
    if (cell === undefined) cells.set(this.label, (cell = new Cell(owner, this.label, this.shared)));
    return cell;
  }
}
