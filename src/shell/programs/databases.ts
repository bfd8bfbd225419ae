import type { Behaviour, Call, Programs } from "../call.ts";

/** A client's own command that runs a file: `\i` in psql, `.read` in SQLite and `source` in MySQL. */
const INCLUDE = /^\s*(?:\\ir?|\\\.|\.read|source)\s+["']?([^\s;"']+)/i;

/** The statements in these files count as the client's input. */
function runFiles(call: Call, words: string[]): void {
  for (const word of words) call.files.read(word);
  call.feed(call.scope.stdin && words.length > 0 ? [...new Set([...words, "-"])] : words);
}

/** A client that runs the files that these options name. */
const client =
  (...options: string[]): Behaviour =>
  (call) => {
    const included = call.args.flatMap((arg) => INCLUDE.exec(arg)?.[1] ?? []);
    runFiles(call, [...call.values(...options), ...included]);
  };

/** Laravel Sail runs its operands in a container that shares the project's folder, or hands them to Compose. */
const sail: Behaviour = (call) => {
  const [first = "", ...rest] = call.args;
  if (first === "art" || first === "a") return call.exec(["artisan", ...rest]);
  if (first === "tinker") return call.exec(["artisan", ...call.args]);
  return call.exec(/^(up|down|stop|exec|run|rm)$/.test(first) ? ["docker", "compose", ...call.args] : call.args);
};

export const databases: Programs = {
  "psql mongosh mongo": { run: client("-f") },
  "mysql mariadb": { run: client() },
  "sqlite3 duckdb": { options: "-cmd= -init= -separator= -newline= -readonly -safe", run: client("-init") },
  sqlcmd: { options: "-i= -Q= -q= -S= -d= -U= -P=", run: client("-i") },
  "prisma wrangler supabase": {
    run(call) {
      if (call.args.some((arg) => arg === "execute" || arg === "query")) runFiles(call, call.values("--file"));
    },
  },
  "redis-cli valkey-cli": { options: "^ -h= -p= -a= -n= -u= -s= -r= -i= --user= --pass= --pattern=" },
  sail: { options: "^", run: sail },
};
