import { InputError } from "../../core/errors.ts";
import { holdsSecret } from "./secrets.ts";

/** In characters. An entry has to fit in what a hook may tell an agent. */
export const MEMORY_LIMITS = { scope: 200, key: 200, value: 4_000 };

/** Refuses a text that can't be kept exactly, or mustn't be sent to a model. */
export function checkText(what: string, text: string, most: number): void {
  if (text.length > most)
    throw new InputError(
      `The ${what} has ${text.length} characters, and the limit is ${most}. Shorten it, or keep it in a file and name that file.`,
    );
  if (!text.isWellFormed()) throw new InputError(`The ${what} isn't valid Unicode: it has half of a surrogate pair.`);
  if (holdsSecret(text)) throw secretIn(what);
}

function secretIn(what: string): InputError {
  return new InputError(
    `The ${what} looks like it holds a secret, which would be sent to a model in every session. Leave the secret out, and name the variable or the vault that holds it.`,
  );
}

export function checkEntry({ scope, key, value }: Record<keyof typeof MEMORY_LIMITS, string>): void {
  if (![scope, key, value].every(Boolean)) throw new InputError("scope, key, and value are required");
  // A session's key may well look random, and is never a credential.
  if (scope.length > MEMORY_LIMITS.scope || !scope.isWellFormed())
    throw new InputError(`A scope is valid Unicode, of at most ${MEMORY_LIMITS.scope} characters.`);
  checkText("key", key, MEMORY_LIMITS.key);
  checkText("value", value, MEMORY_LIMITS.value);
  // Under a key such as `db_password`, a lone word is the password.
  const named = `${key.replace(/(?<=password|token|secret)[_-](prod\w*|staging|dev|test|live|\d+)$/i, "")}: ${value}`;
  if (!/\s/.test(value) && holdsSecret(named)) throw secretIn("value");
}
