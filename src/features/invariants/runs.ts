import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { readSource, withInput } from "../../project/invariant-source.ts";
import type { InvariantCode } from "../../project/listener.ts";
import type { Project } from "../../project/project.ts";
import { hasTrust, setTrust, type TrustedCheck } from "../../project/trust.ts";
import { quoted } from "../../shell/quote.ts";
import type { Jobs } from "./job.ts";
import type { InvariantMutationReport, VerifyReport } from "./reports.ts";
import { inSandbox } from "./sandbox.ts";
import { MUTATION_KINDS } from "./timeline/kinds.ts";
import type { HistoryInput, InvariantMutationOptions, InvariantOptions, VerifyOptions } from "./types.ts";

const MOST_HISTORY = 256 * 2 ** 20;
/** A check gets longer over a larger history. */
const SECONDS = { least: 10, perMegabyte: 3 };
const DEFAULTS = { seed: 1, count: 10 };

const sourceOf = ({ environment }: Project, file: string) => readSource(resolve(environment.cwd, file), file);
const powerOf = ({ name, text }: InvariantCode): TrustedCheck => ({
  constraint_id: "",
  kind: "invariant",
  text,
  file: name,
});

async function trustedSource(project: Project, file: string, trust = false): Promise<InvariantCode> {
  const source = sourceOf(project, file);
  if (trust || (await hasTrust(project, powerOf(source)))) return source;
  throw new InputError(
    `${file} is code, and isn't trusted as it is now, so it wasn't run. Read it, then run \`constraints trust ${/^[\w./-]+$/.test(file) ? file : quoted(file)}\`, or pass --trust.`,
  );
}

function requireSize(name: string, bytes: number): number {
  if (bytes <= MOST_HISTORY) return bytes;
  throw new InputError(`${name}: it is larger than 256 MB. Give each point after the first as "changes", or split it.`);
}

/** The sandbox reads a file itself, but can't reach this process's pipes. */
async function historyOf(project: Project, history: HistoryInput): Promise<[Jobs["verify"][0]["history"], number]> {
  if (typeof history !== "string") {
    const [name, text] = ["the history", history.map((point) => JSON.stringify(point)).join("\n")];
    return [{ name, text }, requireSize(name, text.length)];
  }
  const [name, path] = [history === "-" ? "standard input" : history, resolve(project.environment.cwd, history)];
  const stats = history === "-" ? undefined : withInput(name, () => statSync(path));
  if (stats && (stats.isFile() || stats.isDirectory()) && !path.startsWith("/dev/"))
    return [{ name, path }, requireSize(name, stats.size)];
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stats ? createReadStream(path) : process.stdin) {
    bytes = requireSize(name, bytes + chunk.length);
    chunks.push(chunk);
  }
  return [
    { name, text: withInput(name, () => new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks))) },
    bytes,
  ];
}

async function prepare(project: Project, input: HistoryInput, options: InvariantOptions) {
  const constraints = await trustedSource(project, options.constraints, options.trust);
  const [history, bytes] = await historyOf(project, input);
  const seconds = options.timeout ?? SECONDS.least + Math.floor(bytes / 2 ** 20) * SECONDS.perMegabyte;
  return {
    job: { history, constraints, limit: Math.min(seconds * 1000, 2 ** 31) },
    bytes,
  };
}

export async function verify(project: Project, history: HistoryInput, options: VerifyOptions): Promise<VerifyReport> {
  const { job, bytes } = await prepare(project, history, options);
  return inSandbox(
    "verify",
    { ...job, time: options.time, brief: options.brief },
    bytes,
    undefined,
    options.onProgress,
  );
}

export async function mutate(
  project: Project,
  history: HistoryInput,
  options: InvariantMutationOptions,
): Promise<InvariantMutationReport> {
  const { kinds = MUTATION_KINDS, seed = DEFAULTS.seed, count = DEFAULTS.count } = options;
  const mutations =
    options.mutations === undefined ? undefined : await trustedSource(project, options.mutations, options.trust);
  const { job, bytes } = await prepare(project, history, options);
  return inSandbox(
    "mutate",
    { ...job, mutations, kinds: [...new Set(kinds)], seed, count },
    bytes,
    undefined,
    options.onProgress,
  );
}

export async function trustFiles(project: Project, files: string[], trusted?: boolean) {
  const checks = files.map((file) => powerOf(sourceOf(project, file)));
  if (trusted !== undefined) await setTrust(project, checks, trusted, true);
  return Promise.all(checks.map(async (check) => ({ ...check, trusted: await hasTrust(project, check) })));
}
