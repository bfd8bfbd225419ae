/** A script, target or task, as its file defines it. */
export interface TaskDefinition {
  name: string;
  /** The other tasks that run first. */
  needs: string[];
  lines: string[];
}

/** package.json's scripts. The placeholder that `npm init` writes tests nothing. */
export function packageScripts(text: string): TaskDefinition[] {
  const scripts = Object.entries(Object(JSON.parse(text).scripts));
  return scripts.flatMap(([name, line]) =>
    typeof line === "string" && !line.includes("no test specified") ? { name, needs: [], lines: [line] } : [],
  );
}

/** A Makefile's targets, or a justfile's recipes. */
export function recipes(text: string): TaskDefinition[] {
  const found = text.matchAll(/^@?([A-Za-z][\w-]*)[^:=\n]*:(?!=)([^\n#]*).*((?:\r?\n[\t ]+\S.*)*)/gm);
  return [...found].map(([, name = "", needs = "", body = ""]) => ({
    name,
    needs: needs.match(/[\w-]+/g) ?? [],
    lines: body
      .split("\n")
      .map((line) => line.trim().replace(/^@/, ""))
      .filter((line) => /^[^#]/.test(line)),
  }));
}

/** The tasks of a mise.toml. */
export async function miseTasks(text: string): Promise<TaskDefinition[]> {
  const { parse } = await import("smol-toml");
  const strings = (value: unknown) => [value].flat().filter((each) => typeof each === "string");
  return Object.entries(Object(parse(text).tasks)).map(([name, task]) => ({
    name,
    needs: strings(Object(task).depends),
    lines: strings(Object(task).run ?? task),
  }));
}
