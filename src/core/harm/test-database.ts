import type { RunEffect } from "../effect.ts";
import { isNamed, operandsOf, withWrappers } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { isLoopback } from "../loopback.ts";
import { basename, dirname, join } from "../paths.ts";
import { isTestName } from "./sql.ts";

const DATABASE_SETTING = /^(DATABASE_URL|DB_URL|DB_DATABASE|DB_NAME|PGDATABASE)$/;
const ENVIRONMENT = /^(RAILS|MIX|APP|RACK)_ENV$/;

function optionValues({ forms }: RunEffect, ...wanted: string[]): string[] {
  const options = forms[0]?.options ?? [];
  return options.flatMap(({ names, value }) => (names.some((name) => wanted.includes(name)) ? (value ?? []) : []));
}

/** The value is a database's name, file or address. */
function isForTests(value: string): boolean {
  const name = basename(value.replace(/^file:|\?.*/g, ""));
  return value.includes(":memory:") || /^\$\{?TEST_/.test(value) || (isTestName(name) && !/prod/i.test(value));
}

function databasesIn(text: string | undefined): string[] {
  const settings = [...(text ?? "").matchAll(/^\W*(?:export )?(\w+) *= *["']?([^\s"']+)/gm)];
  return settings.flatMap(([, name = "", value = ""]) => (DATABASE_SETTING.test(name) ? value : []));
}

/** Laravel uses `.env` when the environment has no file of its own, and neither once its configuration is cached. */
function laravelHasOwnDatabase(folder: string, environment: string, facts: Facts): boolean {
  const text = facts.text(join(folder, `.env.${environment}`));
  if (text === undefined || facts.kind(join(folder, "bootstrap/cache/config.php"))) return false;
  const [own, usual] = [databasesIn(text), databasesIn(facts.text(join(folder, ".env")))];
  return own.length > 0 && own.every((name) => isForTests(name) || !usual.includes(name));
}

/** Rails lets `DATABASE_URL` replace the database of any environment, and dotenv sets it from `.env`. */
function railsHasOwnDatabase(folder: string, facts: Facts): boolean {
  const urls = [".env.test.local", ".env.test", ".env"].map(
    (name) => /^\W*(?:export )?DATABASE_URL *= *["']?([^\s"']+)/m.exec(facts.text(join(folder, name)) ?? "")?.[1],
  );
  const url = urls.find((each) => each !== undefined);
  const section = /^test:.*\n((?:[ \t].*\n?|\r?\n)*)/m.exec(facts.text(join(folder, "config/database.yml")) ?? "")?.[1];
  return url === undefined || isForTests(url) || /^\s+url:/m.test(section ?? "");
}

/** The databases that a client names on its command line. */
function namedDatabases(run: RunEffect): string[] {
  const [name = ""] = run.names;
  const operands = operandsOf(run);
  if (name === "dropdb") return run.args.slice(-1);
  if (/^(sqlite3|duckdb)$/.test(name)) return operands.slice(0, 1);
  if (!/^(psql|pg_restore|mysql|mariadb|mongosh)$/.test(name)) return [];
  // The SQL may name another database than the one that the client connects to.
  if ([...run.args, run.input?.() ?? ""].some((text) => /\bdrop\s+database\b|\buse\s|\\c(onnect)?\s/i.test(text)))
    return [];
  const named = optionValues(run, "-d", "--dbname", "-D", "--database");
  return named.length > 0 ? named : operands.slice(0, 1);
}

/** Whether the command line and the project's settings show that the command acts on a database meant for tests. */
export function usesTestDatabase(run: RunEffect, facts: Facts): boolean {
  // Rake also takes variables as arguments.
  const assigned = run.args.flatMap((arg) => (/^\w+=/.test(arg) ? [arg.split(/=(.*)/s)] : []));
  const variables = [...Object.entries(run.env), ...assigned];
  const valuesOf = (names: RegExp) => variables.flatMap(([name = "", value = ""]) => (names.test(name) ? value : []));
  const hosts = optionValues(run, "-h", "--host");
  if (hosts.some((host) => !isLoopback(host) && /prod/i.test(host))) return false;
  const named = namedDatabases(run);
  if (named.length > 0) return named.every(isForTests);
  if (run.names.includes("supabase")) return false;
  const folder = run.names.includes("artisan") && run.path ? dirname(run.path) : run.cwd;
  if (folder === undefined) return false;
  const databases = valuesOf(DATABASE_SETTING);
  if (databases.length > 0)
    return databases.every(isForTests) && !facts.kind(join(folder, "bootstrap/cache/config.php"));
  const loaded = withWrappers(run.via).flatMap((wrapper) =>
    wrapper.names.some((name) => name.startsWith("dotenv")) ? optionValues(wrapper, "-e", "-f").slice(0, 1) : [],
  );
  const fromFiles = loaded.flatMap((file) => databasesIn(facts.text(join(folder, file))));
  if (fromFiles.length > 0) return fromFiles.every(isForTests);
  // Sequelize and Knex choose their settings by `NODE_ENV`, which Prisma and the others ignore.
  const followsNode = isNamed(run, /^(sequelize|sequelize-cli|knex)$/);
  const chosen = valuesOf(followsNode ? /^NODE_ENV$/ : ENVIRONMENT);
  const environment = [...optionValues(run, "--env", "-e", "--environment"), ...chosen][0];
  if (environment === undefined || !/^(test|testing|e2e)$/.test(environment)) return false;
  if (run.names.includes("artisan")) return laravelHasOwnDatabase(folder, environment, facts);
  if (isNamed(run, /^(rails|rake)$/)) return railsHasOwnDatabase(folder, facts);
  return followsNode || isNamed(run, /^(mix|console)$/);
}
