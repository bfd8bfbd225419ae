import type { CallEffect, RunEffect } from "../effect.ts";
import { hasOption, isNamed, UNREAD } from "../effect.ts";
import { Unreadable } from "../evidence/history.ts";
import type { Facts } from "../facts.ts";
import { textsOf } from "../match/text-match.ts";
import { fieldsOf, isInterpreter, runsCode, snippetOf, stringsAt, toolWords } from "./snippets.ts";
import { erasesData } from "./sql.ts";

/** The calls by which database libraries empty or drop a whole table. */
const ERASING_CALLS = [
  // Active Record
  /\b[A-Z]\w*(\.(all|unscoped))?\.(delete_all|destroy_all|update_all)\b|\.(drop_table|truncate_tables)\b/,
  // Django and SQLAlchemy
  /\.objects(\.all\(\))?\.delete\(\)|\.query(\(\w+\))?\.delete\(\)|\.drop_all\(/,
  // Eloquent
  /(::|->)truncate\(\)|(::query\(\)|::table\("\d+"\))->delete\(\)|Schema::drop\w*\(/,
  // Prisma, MongoDB, Sequelize, Knex and Redis
  /\.(deleteMany|delete_many)\(\s*(\{\s*(where:\s*\{\s*\}\s*)?\})?\s*\)/,
  /\.(drop_?(database|collection|table)|flush_?(all|db))\(|\bdb\.\w+\.drop\(\)/i,
  /\.sync\(\s*\{\s*force:\s*true|\btruncate:\s*true|\("\d+"\)\.(del|truncate)\(\)(?!\.where)/,
  // Ecto
  /\bRepo\.delete_all\(\s*[A-Z][\w.]*\s*\)/,
];
const SQL_ARGUMENT =
  /(?:\b|\$)(?:exec\w*|query\w*|run|raw|sql|prepare|statement|unprepared|unsafe|delete|update)!?\s*\(?\s*(?:text\(|sql|[fr])?"(\d+)"(?!\s*[+."])/gi;
const COMMAND_ARGUMENT = /\b(?:Artisan::call|call_command)\(\s*"(\d+)"/g;
const RESET_COMMAND = /^(migrate:(fresh|refresh|reset)|db:wipe|flush|reset_db)\b/;
const CONSOLES = /^(rails|artisan|manage\.py|django-admin|flask|mix|iex)$/;

/** These tools take a query without running it on a database. */
const ONLY_READS_TEXT =
  /^(search|list|find|grep|docs?|documentation|explain|lint|format|validate|ask|write|edit|save)$/;
const CODE_FIELD = /sql|quer(y|ies)|statements?$|^(stmt|ddl|q|commands?|script|code|migration)$/i;

function codeErasesData(code: string): boolean {
  if (!/drop|truncate|del|destroy|update|flush|force|call/i.test(code) || code.includes(":memory:")) return false;
  const snippet = snippetOf(code);
  return (
    ERASING_CALLS.some((call) => call.test(snippet.syntax)) ||
    stringsAt(SQL_ARGUMENT, snippet).some(erasesData) ||
    stringsAt(COMMAND_ARGUMENT, snippet).some((command) => RESET_COMMAND.test(command))
  );
}

const erases = (text: string) => erasesData(text) || codeErasesData(text);

/** Whether SQL or code that the effect hands to a database, a console or an interpreter erases stored data. */
export function erasesStoredData(effect: RunEffect | CallEffect, facts: Facts): boolean {
  if (effect.kind === "call")
    return (
      !toolWords(effect).some((word) => ONLY_READS_TEXT.test(word)) && fieldsOf(effect.input, CODE_FIELD).some(erases)
    );
  if (isInterpreter(effect)) return runsCode(effect, facts, codeErasesData);
  if (textsOf(effect).some(isNamed(effect, CONSOLES) ? erases : erasesData)) return true;
  // A client that is given its statement takes its input as data.
  const runsInput =
    effect.inner.length === 0 && !hasOption(effect, "-c", "-e", "-q", "--command", "--execute", "--query");
  if (runsInput && effect.input?.()?.includes(UNREAD))
    throw new Unreadable("its input is too large to read. Up to 32 MB is read from a file given with `<`");
  return false;
}
