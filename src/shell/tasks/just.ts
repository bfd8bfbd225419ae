import { cached } from "../../core/memo.ts";
import { dirname, join, resolvePath } from "../../core/paths.ts";
import type { Call } from "../call.ts";
import { checkLength } from "../limits.ts";
import { runTasks } from "./enter.ts";
import { JUST_TOKEN, type Justfile, type Recipe, readJustfile } from "./justfile.ts";
import { COMPUTED, filled, shellVariable, type TaskPlan } from "./plan.ts";

export const JUSTFILES = ["justfile", "Justfile", ".justfile", "JUSTFILE"];

/** What the command line decides for every recipe. */
interface Invocation {
  cwd: string;
  env: Readonly<Record<string, string>>;
  /** The folder from `--working-directory`. */
  folder?: string;
}

/** A justfile or one of its modules, with the files that it imports. */
class JustModule {
  readonly values = new Map<string, string>();
  private readonly plan: TaskPlan;
  private readonly file: string;
  private readonly invocation: Invocation;
  private readonly parts = new Map<string, Justfile>();

  constructor(plan: TaskPlan, file: string, invocation: Invocation) {
    this.plan = plan;
    this.file = file;
    this.invocation = invocation;
    this.read(file);
  }

  /** Plans the recipes that the words name, each with as many arguments as it takes. */
  run(words: string[]): void {
    const [first, ...rest] = words;
    const [head = this.defaultName(), ...path] = first?.split("::") ?? [];
    const module = this.module(head);
    if (module) {
      this.plan.task(head, `${module.file} ${words}`, () => module.run([...path, ...rest]));
      return;
    }
    const found = this.recipe(this.lookUp("aliases", head) ?? head);
    if (!found) {
      this.plan.unresolved.push(`no recipe is called ${head}`);
      return;
    }
    const { parameters } = found.recipe;
    const args = rest.splice(0, parameters.at(-1)?.variadic ? rest.length : parameters.length);
    this.plan.task(head, `${this.file} ${head} ${args}`, () => this.steps(found.recipe, found.file, args));
    if (rest.length > 0) this.run(rest);
  }

  private read(file: string): void {
    if (this.parts.has(file) || this.plan.files.kind(file) !== "file") return;
    const part = readJustfile(this.plan.text(file));
    this.parts.set(file, part);
    for (const path of part.imports) this.read(resolvePath(dirname(file), path));
  }

  private lookUp(table: "variables" | "aliases" | "settings" | "modules", name: string): string | undefined {
    return [...this.parts.values()].find((part) => part[table].has(name))?.[table].get(name);
  }

  private defaultName(): string {
    const recipes = this.parts.get(this.file)?.recipes ?? [];
    return (recipes.find(({ attributes }) => /\bdefault\s*[,\]]/.test(attributes)) ?? recipes[0])?.name ?? "";
  }

  private recipe(name: string): { recipe: Recipe; file: string } | undefined {
    const isForWindows = ({ attributes }: Recipe) => /windows/.test(attributes) && !/unix|linux|macos/.test(attributes);
    for (const [file, { recipes }] of this.parts) {
      const recipe = recipes.findLast((each) => each.name === name && !isForWindows(each));
      if (recipe) return { recipe, file };
    }
    return undefined;
  }

  private module(name: string): JustModule | undefined {
    const path = this.lookUp("modules", name);
    if (path === undefined) return undefined;
    const inFolder = ["mod.just", ...JUSTFILES].map((each) => join(path || name, each));
    const candidates = [path || `${name}.just`, ...inFolder].map((each) => resolvePath(dirname(this.file), each));
    const file = candidates.find((each) => this.plan.files.kind(each) === "file");
    return file === undefined ? undefined : new JustModule(this.plan, file, { ...this.invocation, folder: undefined });
  }

  /** An expression as shell text. Strings, variables, `+`, `/` and the usual functions are followed. */
  private evaluate(expression: string, locals: Map<string, string>): string {
    const variable = /^env(?:_var|_var_or_default)? ?\( ?["'](\w+)["'] ?(?:,([^()]*))?\)$/.exec(expression);
    if (variable) {
      const [, name = "", fallback] = variable;
      return (
        this.invocation.env[name] ?? (fallback === undefined ? shellVariable(name) : this.evaluate(fallback, locals))
      );
    }
    const tokens = expression.replace(/\( ?\)/g, "").match(JUST_TOKEN) ?? [];
    if (tokens.some((token, index) => token === "if" || (token === "(" && /^\w/.test(tokens[index - 1] ?? ""))))
      return COMPUTED;
    return checkLength(tokens.map((token) => this.term(token, locals)).join(""));
  }

  private term(token: string, locals: Map<string, string>): string {
    this.plan.spend();
    if (/^["']/.test(token)) return token.slice(1, -1);
    if (token[0] === "`") return `$( ${token.slice(1, -1)} )`;
    if (!/^\w/.test(token)) return token === "/" ? token : "";
    if (/^(justfile|source)_dir(ectory)?$/.test(token)) return dirname(this.file);
    if (token === "just_executable") return "just";
    const compute = () => {
      // A variable that is defined by itself finds this placeholder.
      this.values.set(token, COMPUTED);
      const expression = this.lookUp("variables", token);
      return expression === undefined ? COMPUTED : this.evaluate(expression, new Map());
    };
    return locals.get(token) ?? cached(this.values, token, compute);
  }

  private folderOf({ attributes }: Recipe): string {
    if (attributes.includes("no-cd")) return this.invocation.cwd;
    const setting = this.lookUp("settings", "working-directory")?.slice(1, -1) ?? ".";
    const own = /working-directory\W+?["']([^"']+)/.exec(attributes)?.[1] ?? ".";
    return resolvePath(resolvePath(this.invocation.folder ?? dirname(this.file), setting), own);
  }

  private steps(recipe: Recipe, file: string, args: string[]): void {
    const locals = new Map<string, string>();
    for (const [index, { name, fallback = "", variadic }] of recipe.parameters.entries()) {
      const given = variadic && index < args.length ? args.slice(index).join(" ") : args[index];
      locals.set(name, given ?? this.evaluate(fallback, locals));
    }
    const runAll = (calls: string[][]) => {
      for (const [name = "", ...values] of calls)
        this.run([name, ...values.map((each) => this.evaluate(each, locals))]);
    };
    runAll(recipe.before);
    const lines = recipe.lines.map((line) => filled(line, (expression) => this.evaluate(expression, locals)));
    const interpreter = /^#!.*/.exec(lines[0] ?? "")?.[0] ?? /\bscript\b(\([^)]*)?/.exec(recipe.attributes)?.[0];
    const isShell = interpreter === "script" || /sh\b/.test(interpreter ?? "");
    const scripts = interpreter ? (isShell ? [lines.join("\n")] : []) : lines.map((line) => line.replace(/^[@-]+/, ""));
    const env = Object.fromEntries([...locals].filter(([, value]) => !value.includes("$")));
    for (const script of scripts) this.plan.add({ file, cwd: this.folderOf(recipe), script, env, args });
    runAll(recipe.after);
  }
}

const ONLY_SHOWS = "-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt --init --version";

export function just(call: Call): void {
  if (call.has(...ONLY_SHOWS.split(" "))) return;
  const setting = call.args.indexOf("--set");
  // `--set NAME VALUE` takes two words, and means the same as `NAME=VALUE`.
  if (call.has("--set")) call.operands[0] = call.args.slice(setting + 1, setting + 3).join("=");
  const count = call.operands.findIndex((word) => !/^[\w-]+=/.test(word));
  const overrides = count < 0 ? call.operands : call.operands.slice(0, count);
  const [first, ...rest] = call.operands.slice(overrides.length);
  // In `just api/test`, the recipe is that of the justfile in `api`.
  const [, below = ".", name] = /^(.*\/)?(.+)?$/s.exec(first ?? "") ?? [];
  runTasks(call, (plan, cwd) => {
    const [named, folder] = ["--justfile", "--working-directory"].map((each) =>
      call.files.path(call.value(each) ?? ""),
    );
    const file = named ?? plan.findAbove(resolvePath(cwd, below), JUSTFILES);
    if (file === undefined) return;
    const module = new JustModule(plan, file, { cwd, env: call.scope.env, folder });
    for (const [key = "", value = ""] of overrides.map((word) => word.split(/=(.*)/s))) module.values.set(key, value);
    module.run(name === undefined ? rest : [name, ...rest]);
  });
}
