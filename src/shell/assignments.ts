import type { Assignment, Word } from "unbash";
import { Arithmetic, REFERENCE } from "./expansion/arithmetic.ts";
import type { Expander } from "./expansion/expand.ts";
import { element, isAssociative, nextIndex, type Variable, withElements } from "./expansion/variable.ts";
import { checkLength } from "./limits.ts";
import type { Scope } from "./scope.ts";
import { isZsh } from "./zsh/settings.ts";

/** Sets `name` or `name[subscript]` to a text. */
export function assignText(scope: Scope, target: string, text: string | undefined, append = false): void {
  const [, name, subscript] = REFERENCE.exec(target) ?? [];
  if (name === undefined) return;
  const arithmetic = new Arithmetic(scope);
  // An array that the line hasn't set is taken to start empty.
  const old = scope.variable(name) ?? (subscript === undefined ? {} : { values: [], unsure: true });
  // In zsh, text replaces a whole array, or is added to it as an element.
  if (isZsh(scope) && old.isArray && subscript === undefined) {
    const values = text === undefined ? undefined : append ? old.values?.concat(text) : [text];
    scope.store(name, { values, isArray: append });
    return;
  }
  const key = subscript === undefined ? "0" : arithmetic.key(name, subscript);
  const before = append ? key && element(old, key)?.join("") : "";
  let value = before === undefined || text === undefined ? undefined : checkLength(before + text);
  if (value !== undefined && old.traits?.includes("i"))
    value = arithmetic.ofText(`${before || 0}+(${text})`)?.toString();
  if (value === undefined) scope.assign(name, undefined);
  else if (subscript === undefined && !append && !old.keys && (old.values?.length ?? 0) < 2)
    scope.assign(name, [value]);
  else scope.store(name, withElements(old, [[key, value]]));
}

function withList(name: string, old: Variable, words: readonly Word[], expander: Expander, scope: Scope): Variable {
  const isKeyed = ({ text }: Word) => /^\[.*\]\+?=/s.test(text);
  if (!old.keys && !isAssociative(old) && !words.some(isKeyed)) {
    const added = words.flatMap((word) => expander.fields(word));
    return { ...old, values: old.values?.concat(added) };
  }
  let next = nextIndex(old);
  const changes = words.flatMap((word): [string | undefined, string][] => {
    if (!isKeyed(word))
      return expander.fields(word).map((value) => [isAssociative(old) ? undefined : String(next++), value]);
    const [, subscript, value = ""] = /^\[(.*?)\]=(.*)/s.exec(expander.text(word)) ?? [];
    const key = subscript && new Arithmetic(scope).key(name, subscript);
    next = Number(key) + 1;
    return [[key, value]];
  });
  return withElements(old, changes);
}

/** Makes an assignment as it was typed. */
export function assign({ name, value, append, index }: Assignment, expander: Expander, scope: Scope): void {
  if (value.type === "Word") {
    assignText(scope, index ? `${name}[${expander.text(index)}]` : name, expander.assigned(value), append);
    return;
  }
  const old = scope.variable(name);
  const start = append ? (old ?? { values: [], unsure: true }) : { values: [], traits: old?.traits };
  scope.store(name, { ...withList(name, start, value.elements, expander, scope), isArray: true });
}
