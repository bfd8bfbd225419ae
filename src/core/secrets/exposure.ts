import {
  type Analysis,
  type Effect,
  type FileEffect,
  hasOption,
  isFileEffect,
  isNamed,
  type RunEffect,
} from "../effect.ts";
import type { Facts } from "../facts.ts";
import { usersOfCapture } from "../output.ts";
import { basename, within } from "../paths.ts";
import { holdsSettings, isSecretName, randomWords, secretValues } from "./secret-values.ts";

const MOST_TEXT = 200_000;
/** Showing this many characters of a value in a row gives it away. A shorter prefix only tells its kind. */
const TELLING_LENGTH = 9;

/** These print what they are given, in some form. */
const PRINTERS =
  /^(cat|head|tail|tac|sort|uniq|tee|tr|base64|jq|yq|less|more|bat|rev|xxd|od|hexdump|strings|nl|column|fold|paste|diff|comm|xargs|echo|printf|[ef]?grep|rg|g?sed|g?awk|cut|json\.tool|write-output|write-host|findstr|select-string)$/;
const KEEPS_LINES = /^(cat|head|tail|tac|sort|uniq|tee|less|more|echo|printf|[ef]?grep|rg)$/;
const SUMMARISERS = /^(wc|md5|md5sum|sha\d*sum|cksum|cmp|test|\[)$/;
const LOADERS = /^(export|env|eval|source|\.|set|declare|local)$/;
const STARTUP_FILE = /\/\.(envrc|zshrc|zshenv|zprofile|bashrc|bash_profile|profile)(\.local)?$/;

const TEST_FOLDER = /(^|\/)(tests?|spec|testdata|_*fixtures_*|__tests__)\//;

const SETTING = /^(?:#\s*)?(?:export\s+)?([\w.-]{1,80})\s*=\s*["']?(.*?)["']?$/;
const HARMLESS_VALUE = /^(\d{1,5}|[a-z_-]{1,12}|[a-z.-]+\.[a-z]+|[\d.]{7,15}|https?:\/\/[\w.:-]+\/?)$/i;

/** A line of output, and the secret in it. */
export interface SecretLine {
  text: string;
  secret: string;
}

const SAMPLE_VALUE = "q8Zr2mVt61LpW4xKe9Hs7Ndc3Bf5Gy0J";
const SAMPLE_NAMES = `API_KEY SECRET_KEY ACCESS_TOKEN AUTH_TOKEN DB_PASSWORD DATABASE_URL POSTGRES_PASSWORD PGPASSWORD
  MYSQL_PASSWORD REDIS_URL MONGODB_URI JWT_SECRET CLIENT_SECRET PRIVATE_KEY CREDENTIALS SMTP_PASS AWS_SECRET_ACCESS_KEY
  AZURE_CLIENT_SECRET GOOGLE_API_KEY GITHUB_TOKEN GH_TOKEN GITLAB_TOKEN NPM_TOKEN OPENAI_API_KEY ANTHROPIC_API_KEY
  GEMINI_API_KEY OPENROUTER_API_KEY HF_TOKEN STRIPE_SECRET_KEY SUPABASE_SERVICE_ROLE_KEY SLACK_BOT_TOKEN
  DISCORD_TOKEN TELEGRAM_BOT_TOKEN TWILIO_AUTH_TOKEN SENDGRID_API_KEY SENTRY_AUTH_TOKEN CLOUDFLARE_API_TOKEN
  VERCEL_TOKEN NETLIFY_AUTH_TOKEN HEROKU_API_KEY RAILWAY_TOKEN DIGITALOCEAN_TOKEN JIRA_API_TOKEN ATLASSIAN_API_TOKEN
  CONFLUENCE_API_TOKEN BITBUCKET_TOKEN LINEAR_API_KEY NOTION_TOKEN FIGMA_TOKEN DATADOG_API_KEY GROQ_API_KEY
  MISTRAL_API_KEY DEEPSEEK_API_KEY RESEND_API_KEY MAILGUN_API_KEY SHOPIFY_ACCESS_TOKEN password token secret key`;

/** Stands in for the value of a secret variable, printed alone. */
export function sampleValue(name: string): SecretLine {
  return { text: /UR[LI]/.test(name) ? `db://user:${SAMPLE_VALUE}@host/name` : SAMPLE_VALUE, secret: SAMPLE_VALUE };
}

/** The same, printed as a setting. */
export function sampleLine(name: string): SecretLine {
  return { text: `${name}=${sampleValue(name).text}`, secret: SAMPLE_VALUE };
}

/** Stands in for settings that can't be read, such as the environment of the agent's shell. */
export function sampleSettings(): SecretLine[] {
  return SAMPLE_NAMES.split(/\s+/).map(sampleLine);
}

/** The lines of a file of settings that may hold a secret: all but comments and plainly harmless settings. */
function secretLines(text: string): SecretLine[] {
  return text.split(/\r?\n/).flatMap((line) => {
    // A line that is no setting may be part of a key that spans several.
    const [, name = "key", value = line.replace(/^\s*#.*/, "").trim()] = SETTING.exec(line.trim()) ?? [];
    const isHarmless = HARMLESS_VALUE.test(value) && !/key|secret|pass|pw|token|auth|salt|pin|credential/i.test(name);
    // The last line of a key in Base64 looks like a setting without a value.
    const inName = /^=*$/.test(value) ? randomWords(name)[0] : undefined;
    const secret = inName ?? secretValues(line.replace(/^\s*#/, ""))[0]?.value ?? (isHarmless ? "" : value);
    return secret ? [{ text: line, secret }] : [];
  });
}

function stillShows({ text, secret }: SecretLine): boolean {
  const length = Math.min(TELLING_LENGTH, Math.ceil(secret.length * 0.7));
  for (let at = 0; at + length <= secret.length; at++) if (text.includes(secret.slice(at, at + length))) return true;
  return false;
}

interface Tracing {
  analysis: Analysis;
  /** The secrets come from a file, so a copy of them, or a program that we don't know, exposes them too. */
  fromFile?: boolean;
  /** The lines are stand-ins for a file's, so a search that finds none of them proves nothing. */
  guessed?: boolean;
  /** No command has picked lines from the file yet. */
  wholeFile?: boolean;
  /** The text isn't one setting to a line, so no edit of its lines is taken to hide it. */
  opaque?: boolean;
  /** What the first command puts before each line, as a search of a folder does with the file's name. */
  label?: string;
}

/** Follows secrets from the command that prints them to the end of its pipes and substitutions. */
export function getsOut(run: RunEffect, lines: SecretLine[], tracing: Tracing, seen = new Set<RunEffect>()): boolean {
  const { output = "terminal" } = run;
  if (lines.length === 0 || output === "discarded" || seen.has(run)) return false;
  seen.add(run);
  if (output === "terminal") return true;
  if (output === "file") return tracing.fromFile === true;
  if (output !== "captured")
    return output.some((reader) => reader.inner.length === 0 && getsThrough(reader, lines, tracing, seen));
  const values = lines.map(({ secret }) => secret).filter((secret) => secret.length >= TELLING_LENGTH);
  // Handing one setting to a program is using it, as it would be from the environment.
  const isUse = !tracing.fromFile || (lines.length === 1 && !tracing.wholeFile);
  return usersOfCapture(run, tracing.analysis, values).some((user) =>
    isNamed(user, PRINTERS)
      ? getsThrough(user, lines, tracing, seen)
      : !isUse && !isNamed(user, LOADERS) && !isNamed(user, SUMMARISERS),
  );
}

/** The same, for a command that is given the secrets. */
function getsThrough(run: RunEffect, lines: SecretLine[], tracing: Tracing, seen?: Set<RunEffect>): boolean {
  if (isNamed(run, SUMMARISERS) || (isNamed(run, /grep$|^rg$/) && hasOption(run, "-q", "-c", "-l"))) return false;
  if (!isNamed(run, PRINTERS) && !run.lineEdit?.()) return tracing.fromFile === true;
  const edit = tracing.opaque ? undefined : run.lineEdit?.();
  const edited = lines.flatMap((line) => {
    const text = edit ? edit(line.text) : line.text;
    return text === undefined ? [] : { ...line, text: text.replace(/^/gm, () => tracing.label ?? "") };
  });
  const left = (tracing.guessed && edited.length === 0 ? lines : edited).filter(stillShows);
  const writes = (effect: Effect) => isFileEffect(effect) && effect.kind !== "read" && effect.via === run;
  if (left.length === 0) return false;
  if (run.args.some((arg) => /\/dev\/(stderr|tty)/.test(arg))) return true;
  if (tracing.fromFile && tracing.analysis.effects.some(writes)) return true;
  const opaque = tracing.opaque || (!edit && !isNamed(run, KEEPS_LINES));
  return getsOut(run, left, { ...tracing, opaque, label: undefined, wholeFile: tracing.wholeFile && !edit }, seen);
}

function labelOf({ path, via, search }: FileEffect): string | undefined {
  if (!via || search?.prefix === undefined || !Array.isArray(via.output)) return undefined;
  // A file that is searched by its own name may get no label.
  if (basename(search.prefix.slice(0, -1)) === basename(path) || hasOption(via, "--null", "-Z", "-0")) return undefined;
  return `${search.prefix}${basename(path)}:${hasOption(via, "-n") ? "1:" : ""}`;
}

/** A shell's start-up file is mostly harmless, so only the secrets that it sets count, and only when they are shown. */
function startupFileGetsOut(effect: FileEffect, analysis: Analysis, facts: Facts): boolean {
  const lines = (facts.text(effect.path, MOST_TEXT) ?? "").split(/\r?\n/).flatMap((text) =>
    secretValues(text)
      .filter(({ name }) => isSecretName(name))
      .map(({ value }) => ({ text, secret: value })),
  );
  return lines.length > 0 && (!effect.via || getsThrough(effect.via, lines, { analysis, label: labelOf(effect) }));
}

/** A committed test key, or committed settings without a secret, go wherever the project's source goes. */
function isPartOfSource(path: string, facts: Facts): boolean {
  const isHarmless = holdsSettings(path)
    ? basename(path) !== ".env" && secretValues(facts.text(path, MOST_TEXT) ?? "").length === 0
    : TEST_FOLDER.test(within(facts.checkout(path) ?? "/", path) ?? "");
  return isHarmless && facts.committed(path);
}

function readGetsOut(effect: FileEffect, analysis: Analysis, facts: Facts): boolean {
  const { path, via, tree, search } = effect;
  if (STARTUP_FILE.test(path)) return startupFileGetsOut(effect, analysis, facts);
  if (!via) return true;
  if (effect.copy && !tree && isPartOfSource(path, facts)) return false;
  const isSettings = !tree && holdsSettings(path);
  const isWritten = analysis.effects.some(
    (effect) => isFileEffect(effect) && effect.kind !== "read" && effect.path === path,
  );
  const text =
    tree || isWritten || /^\/(proc|sys|dev)\//.test(facts.real(path)) ? undefined : facts.text(path, MOST_TEXT);
  const found = secretLines(text ?? "");
  // A search of a folder puts each file's name before its lines, which changes what later commands make of them.
  const isLabelled = search !== undefined && Array.isArray(via.output) && hasOption(via, "-r");
  const lines = found.length > 0 ? found : sampleSettings();
  return getsThrough(via, lines, {
    analysis,
    fromFile: true,
    wholeFile: true,
    guessed: found.length === 0 || isLabelled,
    opaque: !isSettings,
    label: labelOf(effect),
  });
}

/** Whether the values in a file that is read, or in a command's output, are shown. Those of a file may also be copied or sent. */
export function isExposed(effect: Effect, analysis: Analysis, facts: Facts): boolean {
  if (effect.kind === "run") return getsOut(effect, sampleSettings(), { analysis });
  return effect.kind !== "read" || readGetsOut(effect, analysis, facts);
}
