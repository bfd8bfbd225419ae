import { isInert } from "../../../core/evidence/inert.ts";
import type { Call } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { LIMITS } from "../../limits.ts";
import type { Output } from "../../scope.ts";

/** Options that only choose which names are listed, so that git may be asked the same question. */
const CHOOSES =
  /^(--|-[zmdoic]+|--(name-only|cached|staged|relative|no-renames|merge-base|modified|deleted|others|ignored|exclude-standard|directory|diff-filter=[A-Za-z]+))$/;

/** The names that `git diff --name-only` or `git ls-files` prints. Git is asked only if something reads them. */
export function listedNames(call: Call): Output | undefined {
  const { line, scope, args } = call;
  const [command = ""] = call.commands;
  const words = args.slice(args.indexOf(command) + 1);
  const { cwd } = scope;
  const isPlain = words.every((word) => isKnown(word) && (word[0] !== "-" || CHOOSES.test(word)));
  if (!isPlain || cwd === undefined || scope.remote) return undefined;
  const at = line.effects.length - 1;
  return () => {
    // An earlier command of the line may change more files than git lists now.
    const mayGrow = line.effects
      .slice(0, at)
      .some((each) => (each.kind === "run" ? !isInert(each) : each.kind !== "read"));
    const names = line.facts.repository?.listed(cwd, command, words);
    if (!names) return call.unknownOutput();
    if (names.length > LIMITS.words) return line.holes.make(`$(${call.effect.source})`, undefined, () => names);
    return [...names, ...(mayGrow ? [call.unknownOutput()] : [])]
      .map((name) => name + (call.has("-z") ? "\0" : "\n"))
      .join("");
  };
}
