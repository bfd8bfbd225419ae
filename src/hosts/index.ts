import type { Caller } from "../core/action.ts";
import { InputError } from "../core/errors.ts";
import { suggestion } from "../core/nearest.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { copilot } from "./copilot/index.ts";
import { cursor } from "./cursor/index.ts";
import { gemini } from "./gemini/index.ts";
import type { Host } from "./host.ts";
import { openclaw } from "./openclaw/index.ts";
import { opencode } from "./opencode/index.ts";
import type { Fields } from "./payload.ts";
import type { Setup } from "./setup.ts";
import { vscode } from "./vscode/index.ts";

/** Every host, with its set-up code, which a hook call never loads. */
const LIST: [Host, () => Promise<{ setup: Setup }>][] = [
  [claude, () => import("./claude/setup.ts")],
  [codex, () => import("./codex/setup.ts")],
  [gemini, () => import("./gemini/setup.ts")],
  [copilot, () => import("./copilot/setup.ts")],
  [opencode, () => import("./opencode/setup.ts")],
  [openclaw, () => import("./openclaw/setup.ts")],
  [cursor, () => import("./cursor/setup.ts")],
  [vscode, () => import("./vscode/setup.ts")],
];

export const HOSTS = LIST.map(([host]) => host);

/** The host that is assumed when a caller names none. */
export const DEFAULT_HOST = claude;

/** The variables by which a person moves a host's files, each with the path in the home folder that it stands for. */
export const MOVED_BY = new Map(HOSTS.flatMap(({ variables }) => Object.entries(variables.moved ?? {})));

export const GUARDED = HOSTS.flatMap(({ guarded }) => guarded);

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (!host)
    throw new InputError(
      `Unknown agent "${name}". ${suggestion(
        name,
        HOSTS.map((each) => each.name),
      )}`,
    );
  return host;
}

export function hostOf({ host }: Pick<Caller, "host">): Host {
  return host === undefined ? DEFAULT_HOST : hostNamed(host);
}

/** The set-up code of the named hosts or, with no names, of all. */
export function loadSetups(names: string[] = []): Promise<Setup[]> {
  const named = names.map(hostNamed);
  const wanted = LIST.filter(([host]) => names.length === 0 || named.includes(host));
  return Promise.all(wanted.map(async ([, load]) => (await load()).setup));
}

/** The host that sent a payload. It may be one that runs the addressee's hooks as well as its own. */
export function senderOf(addressee: Host, payload: Fields): Host {
  const { name } = addressee;
  // VS Code comes last, since its payloads also pass the looser test for Copilot CLI's.
  const sender = HOSTS.findLast(
    ({ borrows, sharesHookOf }) => [borrows?.from, sharesHookOf].includes(name) && borrows?.isSender(payload, name),
  );
  if (!sender) return addressee;
  return { ...sender, reply: (...answer) => ({ ...addressee.reply(...answer), ...sender.reply(...answer) }) };
}
