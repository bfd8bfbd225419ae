import type { Effect, RunEffect } from "../effect.ts";

/** The branches of a pull request. By default they are the repository's main branch and the one that is checked out. */
export interface PullRequest {
  base?: string;
  head?: string;
}

interface Client {
  /** The words that open, update or merge a pull request. */
  command: RegExp;
  base: string[];
  head: string[];
}

const CLIENTS: Record<string, Client> = {
  gh: { command: /^pr (create|new|ready|edit|merge)\b/, base: ["--base", "-B"], head: ["--head", "-H"] },
  glab: {
    command: /^mr (create|new|update|merge|accept)\b/,
    base: ["--target-branch", "-b"],
    head: ["--source-branch", "-s"],
  },
  hub: { command: /^pull-request\b/, base: ["--base", "-b"], head: ["--head", "-h"] },
  tea: { command: /^(pulls?|pr) (create|c|merge|m)\b/, base: ["--base", "-b"], head: ["--head"] },
  az: { command: /^repos pr (create|update)\b/, base: ["--target-branch", "-t"], head: ["--source-branch", "-s"] },
};

const TOOL = /(create|merge)_?(pull|merge)_?request$/i;

/** A fork's branch is written as `owner:branch`. */
const branchOf = (value: unknown) => (typeof value === "string" ? value.replace(/^.*:/, "") : undefined);

function ofCommand({ names, args, forms }: RunEffect): PullRequest | undefined {
  const client = Object.entries(CLIENTS).find(([name]) => names.includes(name))?.[1];
  const options = forms[0]?.options ?? [];
  const optionValue = (wanted: string[]) =>
    options.findLast((option) => option.names.some((name) => wanted.includes(name)))?.value;
  const words = args.filter((word) => word[0] !== "-" && word !== optionValue(["--repo", "-R"]));
  return client?.command.test(words.join(" "))
    ? { base: branchOf(optionValue(client.base)), head: branchOf(optionValue(client.head)) }
    : undefined;
}

/** The pull request that a command or a tool call opens, updates or merges, if it does. */
export function pullRequestOf(effect: Effect): PullRequest | undefined {
  if (effect.kind === "run") return ofCommand(effect);
  if (effect.kind !== "call" || !TOOL.test(effect.tool)) return undefined;
  const { base, head, target_branch, source_branch } = Object(effect.input);
  return { base: branchOf(base ?? target_branch), head: branchOf(head ?? source_branch) };
}
