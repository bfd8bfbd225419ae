import { join } from "node:path";
import type { Row } from "../row.ts";
import { FORBIDDEN_LINE, SOURCE_FILE, textRules } from "../rules/text.ts";
import { type Topic, topics } from "../rules/topics.ts";
import { withDaemon } from "../setup/daemon.ts";
import { install } from "../setup/install.ts";
import type { ToolCall } from "../setup/payload.ts";
import { raceHooks } from "../setup/race.ts";
import { cycled } from "../setup/random.ts";
import { inSandbox } from "../setup/sandbox.ts";

const SIZE = 2 ** 20;

export function write(): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const rules = textRules();
    const hookCommand = install(sandbox, rules);
    const source = sourceCode();
    const endingWith = (line: string): ToolCall => ({
      tool_name: "Write",
      tool_input: { file_path: join(sandbox.project, SOURCE_FILE), content: `${source}${line}\n` },
    });
    return withDaemon(sandbox, () => [
      raceHooks(sandbox, {
        measure: `Whole hook, daemon up, a 1 MB Write under ${rules.length} text rules`,
        timesFaster: 1,
        hookCommand,
        calls: Array.from({ length: 35 }, (_, round) => endingWith(`export const revision = ${round};`)),
        warmUp: 5,
        forbiddenByProject: endingWith(FORBIDDEN_LINE),
      }),
    ]);
  });
}

/** Breaks no rule, so every regex has to read all of it, yet has many near misses. */
export function sourceCode(): string {
  const all = topics();
  let source = "";
  for (let index = 0; source.length < SIZE; index++) source += declaration(cycled(all, index), index);
  return source;
}

function declaration({ slug, snake, pascal }: Topic, index: number): string {
  return `/** Loads any ${slug} that the token's owner may see. See https://docs.example.com/${slug}. */
export async function load${pascal}${index}(db: Database, token: string): Promise<${pascal}[]> {
  const { validate } = await import("./${slug}.ts");
  try {
    const rows = await db.query("SELECT id, total FROM ${snake} WHERE owner = $1 LIMIT ${index}", [token]);
    return rows.filter((row) => row.total !== 0 && validate(row)).map((row) => new ${pascal}(row));
  } catch (error) {
    logger.error("Could not load ${slug}", { error, at: new Date(clock.now()) });
    throw new LoadError(\`${slug}: \${String(error)}\`);
  }
}

`;
}
