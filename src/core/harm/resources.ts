import type { CallEffect, RunEffect } from "../effect.ts";
import { operandsOf } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { isLoopback } from "../loopback.ts";
import { textsOf } from "../match/text-match.ts";
import { fieldsOf, isInterpreter, runsCode, snippetOf, stringsAt, toolWords, wordsOf } from "./snippets.ts";

const DELETES = /^(delete|destroy|drop|remove|purge|wipe|terminate|truncate|erase|teardown|flush)$/;
/** What holds other data, so that deleting it loses more than one record. */
const RESOURCE = new RegExp(
  `^(${[
    "project|repo|repository|repositories|org|organi[sz]ation|workspace|account|tenant|team",
    "volume|disk|bucket|snapshot|backup|filesystem|storage",
    "database|db|table|collection|schema|dataset|keyspace|indices|base|postgres|redis",
    "cluster|instance|server|droplet|vm|machine|namespace|stack|environment|zone|domain",
    "app|application|service|site|worker|workflow|deployment",
  ].join("|")})s?$`,
);
/** These providers put the kind of resource somewhere other than just before its name. */
const PROVIDER_PATHS = /\/repos\/[^/]+\/[^/]+$|\/repositories\/[^/]+\/[^/]+$|\/resourcegroups\/[^/]+$|\/b\/[^/]+$/i;
const SEARCH_SERVER = /:9200$|elastic|opensearch|\.es\./i;
const ADDRESS = /^(?:https?:\/\/)?(?:[^/@\s]*@)?(\[[\da-f:]+\]|[^/:\s]*)(:[^/\s]+)?(\/[^?#\s]*)?(\?\S*)?$/i;

/** Whether an operation's name, such as `delete_project` or `volumeDelete`, says that it deletes a whole resource. */
function namesDeletion(words: string[]): boolean {
  if (!words.some((word) => DELETES.test(word)) || /^(get|list|describe|check|preview|cancel)$/.test(words[0] ?? ""))
    return false;
  // In `remove_user_from_project`, what goes is the user.
  const end = words.findIndex((word) => /^(from|in|of|by|for|on|with)$/.test(word));
  const object = words.slice(0, end < 0 ? undefined : end).filter((word) => !/^(tool|v\d+)$/.test(word));
  const noun = object.findLast((word) => !DELETES.test(word)) ?? "";
  return RESOURCE.test(noun) || (object.includes("all") && !object.includes("remove"));
}

function isLocal(address: string): boolean {
  const [, host = "", port] = ADDRESS.exec(address) ?? [];
  return (
    isLoopback(host) || /^0\.0\.0\.0$|\.(localhost|test)$|^host\.docker\.internal$/.test(host) || (!host && !!port)
  );
}

function isResourceAddress(address: string): boolean {
  const [, host = "", port = "", whole = "", query] = ADDRESS.exec(address) ?? [];
  const path = whole.replace(/\/$/, "");
  const segments = path.split("/").slice(1);
  if (SEARCH_SERVER.test(host + port)) return segments.length === 1;
  // Supabase's REST API deletes every row that no filter leaves out.
  if (/^\/rest\/v1\/\w+$/.test(path)) return !query || /^\?id=(neq|gte?|not)\.(0|is\.null)$/.test(query);
  if (/firebaseio\.com$/.test(host)) return segments.length === 1;
  return (
    PROVIDER_PATHS.test(path) ||
    segments.slice(-2).some((segment, index, last) => {
      // `/projects/7` and `/projects` are resources, but `/projects/7/star` and `/issues/app` aren't.
      const isKind = index === 0 || /^(api|v\d+)$/.test(last[0] ?? "");
      return isKind && RESOURCE.test(wordsOf(segment).at(-1) ?? "");
    })
  );
}

function hasDeletingMutation(text: string): boolean {
  const start = text.search(/\bmutation\b[^{}]{0,500}\{/);
  const fields =
    start < 0
      ? []
      : text
          .slice(text.indexOf("{", start))
          .replaceAll("\\n", " ")
          .matchAll(/\b(\w+)\s*\(/g);
  return [...fields].some(([, name = ""]) => namesDeletion(wordsOf(name)));
}

function requestDeletes(addresses: string[], isDelete: boolean, bodies: string[]): boolean {
  const remote = addresses.filter((address) => !isLocal(address));
  if (addresses.length > 0 && remote.length === 0) return false;
  return (isDelete && remote.some(isResourceAddress)) || bodies.some(hasDeletingMutation);
}

function codeDeletes(code: string): boolean {
  if (!/delete|mutation/i.test(code)) return false;
  const snippet = snippetOf(code);
  const addresses = snippet.strings.filter((text) => /^https?:\/\//.test(text));
  if (addresses.length === 0 || !/\b(fetch|requests|httpx|axios|urllib|Net::HTTP)\b/.test(snippet.syntax)) return false;
  const hasMethod = stringsAt(/\bmethod\s*[:=]\s*"(\d+)"/g, snippet).some((method) => /^delete$/i.test(method));
  const deleted = hasMethod ? addresses : stringsAt(/\.delete\(\s*f?"(\d+)"/g, snippet);
  return (
    requestDeletes(addresses, false, snippet.strings) ||
    (addresses.some((each) => !isLocal(each)) && requestDeletes(deleted, true, []))
  );
}

function callDeletes(call: CallEffect): boolean {
  const words = toolWords(call);
  const field = (keys: RegExp) => fieldsOf(call.input, keys);
  const actions = field(/^(action|operation|method)$/i);
  if ([words, ...actions.map((action) => [...words, ...wordsOf(action)])].some(namesDeletion)) return true;
  const isDelete = [...words, ...actions].some((word) => /^delete$/i.test(word));
  const addresses = field(
    words.some((word) => /^(api|request|http)$/.test(word)) ? /^(ur[li]|endpoint|path)$/i : /^(ur[li]|endpoint)$/i,
  );
  const bodies =
    addresses.length > 0 || /graphql|mutation/i.test(call.tool) ? field(/^(query|mutation|body|data)$/i) : [];
  // MongoDB's server deletes every document when its filter is empty.
  const isUnfiltered = words.join(" ") === "delete many" && !/"filter":\{"/.test(JSON.stringify(call.input));
  return isUnfiltered || requestDeletes(addresses, isDelete, bodies);
}

/** Whether an MCP tool, or an HTTP or GraphQL request to another machine, deletes a project, a database or the like. */
export function deletesResource(effect: RunEffect | CallEffect, facts: Facts): boolean {
  if (effect.kind === "call") return callDeletes(effect);
  if (isInterpreter(effect)) return runsCode(effect, facts, codeDeletes);
  const texts = textsOf(effect);
  const urls = texts.filter((text) => /^https?:\/\//i.test(text));
  const operands = operandsOf(effect);
  const addresses = urls.length > 0 ? urls : operands.filter((text) => /^[^\s=]*\/|^localhost/.test(text));
  return requestDeletes(
    addresses,
    texts.some((text) => /^delete$/i.test(text)),
    texts,
  );
}
