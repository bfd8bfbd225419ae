import { type Analysis, hasOption, isNamed, operandsOf, type RunEffect, withWrappers } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { isInterpreter, snippetOf } from "../harm/snippets.ts";
import { textsOf } from "../match/text-match.ts";
import { memo } from "../memo.ts";
import { resolvePath } from "../paths.ts";
import { getsOut, type SecretLine, sampleLine, sampleSettings, sampleValue } from "./exposure.ts";
import { holdsSettings, isSecretName, secretValues } from "./secret-values.ts";

/** A variable, unless it is only tested for, measured, or cut down to a few characters. */
const EXPANSION = /\$(?:env:)?(\w+)|\$\{(\w+)\b(?!:?\+|:\d+:[1-8]\}|: ?\(?-[1-8]\)?\}|\/\/[?*]\/)/g;
/** `${!name}`, where the name comes from a listing of the environment or of `.env`. */
const ANY_VARIABLE = /^\$\{\$\((compgen -[ev]|env|printenv|[^()]*\.env\b)[^()]*\)(:?-[^}]*)?\}$/;
const AWK_ENVIRONMENT = /\bprintf?\b[^;}]*?\bENVIRON\[(?:"(\w+)"|\w+)\]/g;
const LISTS_NAMES = /^(-q|-o|--(quiet|services|volumes|images|profiles|networks|hash|output|no-interpolate))\b/;
const PRINTED_ENVIRONMENT =
  /\b(?:print|pprint|puts|console\.\w+|print_r|var_dump)\s*\(?\s*(?:"\d+"\s*[,+]\s*)?(?:(?:dict|JSON\.stringify|json\.dumps)\()*(?:process\.env|os\.environ|os\.getenv|getenv|ENV)(?:(?:\.get)?[[(]"(\d+)"(?:,\s*"\d+")?[\])]|\.(\w+))?\s*(?:[,);]|$)/gm;

function expandsSecret(run: RunEffect): boolean {
  const variables = (run.unknowns?.() ?? []).filter((text) => !text.startsWith("$("));
  return variables.some(
    (text) =>
      ANY_VARIABLE.test(text) ||
      [...text.matchAll(EXPANSION)].some(([, plain, braced]) => isSecretName(plain ?? braced ?? "")),
  );
}

/** The secrets in the files of settings that the line has loaded, whose values the shell knows. */
const loadedSecrets = memo((facts: Facts) =>
  memo(({ effects }: Analysis) =>
    effects.flatMap((effect) =>
      effect.kind === "read" && holdsSettings(effect.path) && effect.via && isNamed(effect.via, /^(source|\.)$/)
        ? secretValues(facts.text(effect.path) ?? "").map(({ value }) => value)
        : [],
    ),
  ),
);

/** The environment of the agent's shell isn't known. It is taken to hold common secrets, and those of the project. */
function environment({ cwd }: RunEffect, facts: Facts): SecretLine[] {
  const own = secretValues((cwd && facts.text(`${cwd}/.env`)) || "").map(({ name }) => sampleLine(name));
  return [...sampleSettings(), ...own];
}

/** `docker compose config` prints the project's file with the values from `.env` filled in. */
function composeSettings(run: RunEffect, facts: Facts): SecretLine[] {
  const { args, cwd } = run;
  if (cwd === undefined || args.some((arg) => LISTS_NAMES.test(arg))) return [];
  const named = args.filter((_, index) => /^(-f|--file)$/.test(args[index - 1] ?? ""));
  const files = named.length > 0 ? named : facts.names(cwd).filter((name) => /^(docker-)?compose\.ya?ml$/.test(name));
  const text = files.map((file) => facts.text(resolvePath(cwd, file))).join("\n");
  const names = secretValues(facts.text(`${cwd}/.env`) ?? "").map(({ name }) => name);
  return names.filter((name) => text.includes("env_file") || text.includes(name)).map(sampleLine);
}

function listedVariables(run: RunEffect, facts: Facts): SecretLine[] | undefined {
  const operands = operandsOf(run);
  const named = () => (operands.length > 0 ? operands.filter(isSecretName).map(sampleValue) : environment(run, facts));
  if (isNamed(run, /^(docker|podman)$/)) return composeSettings(run, facts);
  if (isNamed(run, /^(jq|yq)$/)) {
    const [query, name] = /^(?:env|\$ENV)(?:\.(\w+))?$/.exec(operands[0] ?? "") ?? [];
    return name ? [name].filter(isSecretName).map(sampleValue) : query ? environment(run, facts) : [];
  }
  if (isNamed(run, /^[gm]?awk$/))
    return [...(operands[0] ?? "").matchAll(AWK_ENVIRONMENT)].flatMap(([, name]) =>
      name ? [name].filter(isSecretName).map(sampleValue) : environment(run, facts),
    );
  if (isNamed(run, /^printenv$/)) return named();
  if (isNamed(run, /^env$/))
    return operands.every((word) => word.includes("=")) &&
      !hasOption(run, "-i", "--help", "--version") &&
      run.inner.length === 0
      ? environment(run, facts)
      : [];
  if (isNamed(run, /^set$/)) return run.args.length === 0 ? named() : [];
  // `export $(…)` has no operands once an empty file is expanded, but it isn't meant as a listing.
  if (isNamed(run, /^(export|declare|typeset)$/))
    return hasOption(run, "-p") || /^\w+( -x)?\s*(\d?>.*)?$/.test(run.source) ? named() : [];
  if (isNamed(run, /^(get-childitem|gci|dir)$/))
    return run.args.some((arg) => /^env:[/*]?$/i.test(arg)) ? environment(run, facts) : [];
  return undefined;
}

function printedByCode(code: string): SecretLine[] {
  if (!/env/i.test(code)) return [];
  const { syntax, strings } = snippetOf(code);
  return [...syntax.matchAll(PRINTED_ENVIRONMENT)].flatMap(([, index, property]) => {
    const name = index === undefined ? property : strings[Number(index)];
    return name === undefined ? sampleSettings() : isSecretName(name) ? [sampleValue(name)] : [];
  });
}

/** With `-x`, a shell prints each command after expanding it. */
function tracesSecret(run: RunEffect, { effects }: Analysis): boolean {
  if (!run.args.some((arg) => /^-[a-z]*x[a-z]*$|^xtrace$/.test(arg)) || run.args.includes("+o")) return false;
  const later = effects.slice(effects.indexOf(run) + 1).filter((effect) => effect.kind === "run");
  if (!isNamed(run, /^set$/))
    return (
      Object.keys(run.env).some(isSecretName) ||
      later.some((each) => withWrappers(each).includes(run) && expandsSecret(each))
    );
  const end = later.findIndex((each) => isNamed(each, /^set$/) && each.args.some((arg) => /^\+[a-z]*x/.test(arg)));
  return later.slice(0, end < 0 ? undefined : end).some((each) => each.via === run.via && expandsSecret(each));
}

/** Whether the command shows a secret from the environment. */
export function printsSecret(run: RunEffect, analysis: Analysis, facts: Facts): boolean {
  const shows = (lines: SecretLine[]) => getsOut(run, lines, { analysis });
  if (isNamed(run, /^(set|sh|bash|zsh)$/) && tracesSecret(run, analysis)) return true;
  const listed = listedVariables(run, facts);
  if (listed) return shows(listed);
  if (isInterpreter(run)) return shows(textsOf(run).flatMap(printedByCode));
  // `curl -v` prints the request's headers to standard error.
  if (isNamed(run, /^curl$/)) return hasOption(run, "-v") && !/2>|&>/.test(run.source) && expandsSecret(run);
  if (
    !isNamed(run, /^(echo|printf|cat|write-output|write-host)$/) ||
    (isNamed(run, /^printf$/) && run.args[0] === "-v")
  )
    return false;
  if (isNamed(run, /^cat$/) && !run.source.includes("<<")) return false;
  const text = run.args.join(" ");
  const loaded = loadedSecrets(facts)(analysis).filter((secret) => text.includes(secret));
  if (loaded.length > 0) return shows(loaded.map((secret) => ({ text, secret })));
  if (!expandsSecret(run)) return false;
  // In other text than a value alone or one setting, it isn't known what a later command would leave of it.
  const [isSimple, label, name = ""] = /^(?:-n |%s(?:\\n)? )?(\w+=)?\$\{?(\w+)\}?$/.exec(text) ?? [];
  const { text: value, secret } = sampleValue(name);
  return getsOut(run, [{ text: (label ?? "") + value, secret }], { analysis, opaque: !isSimple });
}
