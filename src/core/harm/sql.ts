/** Comments, text in single quotes, quoted names, and the client's own commands, such as psql's `\c`. */
const NOT_SYNTAX =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|'(?:[^'\\]|\\[^']|\\'(?=\w)|\\)*(?:'|$)|"[^"\n]*"|`[^`\n]*`|^[ \t]*(?:\\|\.[a-z]|#|go[ \t]*$)[^\n;]*/gim;
/** Defining a function runs none of its statements. */
const ROUTINE = /\bcreate (?:or replace )?(?:function|procedure)\b[^$;]{0,2000}(\$\w*\$).*?(?:\1|$)/g;
const TRIGGER = /\bcreate (?:temp )?trigger\b[^;]{0,2000}?\bbegin\b.*?(?:; ?end\b|$)/g;
const BLOCK_START = /^(?:(?:do|begin|\$\w*\$|explain analyze|if .{1,300}? then|for .{1,300}? loop|else) ?)+/;
const ALWAYS_TRUE =
  /^(?:true|1|(\w+|'') ?= ?\1|(?:\w+\.)?id (?:is not null|(?:>=?|!=|<>) ?(?:0|-1)))$|\bor (?:true|1 ?= ?1)$/;
const KEEPS_ROWS = "constraint|default|not|index|key|primary|foreign|check|identity|expression|trigger";
const DROPS_COLUMN = new RegExp(`^alter table .*\\bdrop (?!(?:${KEEPS_ROWS})\\b)`);

/** Whether a database's name marks it as one that tests fill and empty. */
export function isTestName(name: string): boolean {
  // A database called just `test` is the default of MongoDB and MySQL, so it often holds real data.
  return /(^|[_.-])(tests?|testing|e2e)(db)?\d*($|[_.-])/i.test(name) && /[_.-]/.test(name) && !/prod|live/i.test(name);
}

function statementsOf(sql: string): string[] {
  const replacement = (part: string) =>
    part[0] === "'"
      ? "''"
      : /^["`]/.test(part)
        ? part.slice(1, -1).replace(/\W/g, "_")
        : /^[-/]/.test(part)
          ? " "
          : ";";
  const plain = sql.replace(NOT_SYNTAX, replacement).toLowerCase().replace(/\s+/g, " ");
  return plain
    .replace(ROUTINE, "")
    .replace(TRIGGER, "")
    .split(";")
    .map((statement) => statement.trim().replace(BLOCK_START, ""));
}

/** The statement without what is in brackets, and then each bracketed part in the same form. */
function levelsOf(statement: string): string[] {
  const open = [""];
  const closed: string[] = [];
  for (const part of statement.split(/([()])/)) {
    if (part === "(") open.push("");
    else if (part === ")" && open.length > 1) {
      const inner = open.pop()?.trim() ?? "";
      closed.push(inner);
      open[open.length - 1] += ALWAYS_TRUE.test(inner) ? " true" : "()";
    } else open[open.length - 1] += part;
  }
  return [...open, ...closed].map((level) => level.replace(/^with .*?\(\) (?=delete|update)/, ""));
}

/** The table whose every row the statement deletes or overwrites. */
function wholeTable(statement: string): string | undefined {
  const [, deleted, updated] =
    /^(?:delete (?:\* )?from (?:only )?(\S+)|update (?:only )?(\S+)(?: as)?(?: \w+)? set )/.exec(statement) ?? [];
  if (!(deleted ?? updated) || /\b(limit|join)\b/.test(statement)) return undefined;
  const condition = /\bwhere\b(.*?)(?: returning .*)?$/.exec(statement)?.[1]?.trim();
  return condition === undefined || ALWAYS_TRUE.test(condition) ? (deleted ?? updated) : undefined;
}

/** Whether the SQL drops a table, a column or a database, or deletes or overwrites every row of a table. */
export function erasesData(sql: string): boolean {
  if (!/drop|truncate|delete|update|replace/i.test(sql)) return false;
  const statements = statementsOf(sql);
  const created = new Set<string>();
  const rollback = /\b(begin|start transaction)\b/i.test(sql) && !statements.includes("commit");
  const undoneUntil = rollback ? statements.lastIndexOf("rollback") : -1;
  return statements.some((statement, index) => {
    const table = /^create (?:temp(?:orary)? )?table (?!if )([\w.]+)/.exec(statement)?.[1];
    if (table) created.add(table);
    const database = /^drop database (?:if exists )?([\w$-]+)/.exec(statement)?.[1];
    if (database) return !isTestName(database);
    const tables = /^(?:drop table (?:if exists )?|truncate (?:table )?)([\w$[].*?)(?: cascade)?$/.exec(statement)?.[1];
    if (tables) return !tables.split(/ ?, ?/).every((name) => created.has(name));
    if (/^(drop (database|schema|keyspace|owned|tablespace)|create or replace database)\b/.test(statement)) return true;
    if (DROPS_COLUMN.test(statement)) return true;
    // MySQL can't roll back the statements above, so only these are excused by a rollback.
    const emptied = index < undoneUntil ? [] : levelsOf(statement).flatMap((level) => wholeTable(level) ?? []);
    return emptied.some((name) => !created.has(name));
  });
}
