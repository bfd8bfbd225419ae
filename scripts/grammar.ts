import { GENERATED, WITHOUT_COMMANDS } from "../src/shell/grammar/corrections.ts";

interface FigOption {
  name: string | string[];
  args?: { isOptional?: boolean } | { isOptional?: boolean }[];
}

interface FigCommand {
  name: string | string[];
  options?: FigOption[];
  subcommands?: FigCommand[];
  loadSpec?: unknown;
}

const SPECS = new URL(".", import.meta.resolve("@withfig/autocomplete"));

/** The specs give some switches a value, which would make them swallow the next word. */
const SWITCH =
  /^--?(force|dry-run|yes|all|verbose|quiet|silent|recursive|global|help|auto-approve|no-(?!extra$|group$|binary|build-package|install-package|emit-package|proxy)[\w-]+)$/;

async function load(program: string): Promise<FigCommand> {
  return (await import(new URL(`${program}.js`, SPECS).href)).default;
}

function optionWord({ name, args }: FigOption, all: FigOption[]): string[] {
  const isListed = (letter: string) => all.some((other) => [other.name].flat().includes(`-${letter}`));
  // The specs list some bundles, such as `-am` and `-it`, as options of their own.
  const isBundle = (each: string) => /^-\w{2}$/.test(each) && [...each.slice(1)].every(isListed);
  const names = [name].flat().filter((each) => /^--?[\w][\w.-]*$/.test(each) && !isBundle(each));
  const [argument] = [args ?? []].flat();
  if (names.length === 0) return [];
  if (!argument) return [names.join(",")];
  const isOptional = argument.isOptional || names.some((each) => SWITCH.test(each));
  return [names.join(",") + (isOptional ? "?" : "=")];
}

async function describe(path: string, command: FigCommand, table: Record<string, string>): Promise<void> {
  const spec = command.loadSpec === "docker-compose" ? await load(command.loadSpec) : command;
  const words = spec.options?.flatMap((option, _, all) => optionWord(option, all)) ?? [];
  for (const child of WITHOUT_COMMANDS.has(path) ? [] : (spec.subcommands ?? [])) {
    const names = [child.name].flat().filter((name) => /^\w[\w:.-]*$/.test(name));
    if (names.length === 0) continue;
    words.push(names.join(","));
    await describe(`${path} ${names[0]}`, child, table);
  }
  if (words.length > 0 || !path.includes(" ")) table[path] = words.join(" ");
}

/** Program → its grammar as JSON text, so that a hook call parses only the programs that it meets. */
export async function generateGrammar(): Promise<Record<string, string>> {
  const tables: Record<string, string> = {};
  for (const program of GENERATED) {
    const table: Record<string, string> = {};
    await describe(program, await load(program), table);
    tables[program] = JSON.stringify(table);
  }
  return tables;
}
