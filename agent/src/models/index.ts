import { nameOf } from "../run/classes.js";
import { geometry } from "./geometry.js";
import { input } from "./input.js";
import { messages } from "./messages.js";
import type { Model, Models } from "./model.js";
import { numbers } from "./numbers.js";

export { entryShadows } from "./input.js";

const TABLES: Models[] = [geometry, input, messages, numbers];

export function modelFor(lineage: string[], signature: string): Model | undefined {
  const name = signature.slice(0, signature.indexOf("("));
  for (const owner of lineage.map(nameOf)) {
    for (const table of TABLES) {
      const methods = Object.hasOwn(table, owner) ? table[owner] : {};
      const key = [signature, name].find((each) => Object.hasOwn(methods, each));
      if (key !== undefined) return methods[key];
    }
  }
  return undefined;
}
