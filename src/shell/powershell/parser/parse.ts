import { PipelineParser } from "./pipelines.ts";
import type { ScriptBlock, Statement } from "./tree.ts";

const KEYWORD =
  /(if|while|for|foreach)(?=\s*\()|(do|try|begin|process|end|clean)(?=\s*\{)|(switch|trap)(?=[\s({[])|(function|filter|class|enum)(?=\s+\w)|(return|exit|throw|break|continue)(?![\w./\\-])/iy;

class Parser extends PipelineParser {
  whole(): ScriptBlock {
    const script = this.script();
    return this.at < this.text.length ? this.unexpected() : script;
  }

  protected statements(): Statement[] {
    const statements: Statement[] = [];
    for (;;) {
      do this.lines();
      while (this.take(";"));
      if (this.sees(/[)}]|$/y)) return statements;
      const statement = this.statement();
      statements.push(statement);
      if (statement.type === "chain" && !statement.background && !this.endsCommand()) this.unexpected();
    }
  }

  protected statement(): Statement {
    this.takeLater(/:\w+\s+(?=for|while|do|switch)/iy);
    const keyword = this.takeLater(KEYWORD)?.toLowerCase();
    return this.nested(() => (keyword ? this.keyword(keyword) : this.chain()));
  }

  private unexpected(): never {
    return this.fail(`\`${this.text[this.at]}\` is unexpected`);
  }

  private keyword(keyword: string): Statement {
    switch (keyword) {
      case "if":
        return this.conditional();
      case "while":
        return { type: "loop", test: this.condition(), body: this.body() };
      case "do": {
        const body = this.body();
        const until = this.expect(/while|until/iy, "`while`").toLowerCase() === "until";
        return { type: "loop", body, until, test: this.condition(), testsLast: true };
      }
      case "for":
        return this.counting();
      case "foreach": {
        this.expect("(");
        const name = this.expect(/\$\w+/y, "a variable").slice(1);
        this.expect(/in\b/iy, "`in`");
        const items = this.statement();
        this.expect(")");
        return { type: "foreach", name, items, body: this.body() };
      }
      case "switch":
        return this.choice();
      case "try": {
        const body = this.body();
        const handlers: Statement[][] = [];
        while (this.takeLater(/catch\b[\s\w.,[\]]*/iy)) handlers.push(this.body());
        return { type: "try", body, handlers, last: this.takeLater(/finally\b/iy) ? this.body() : [] };
      }
      case "trap":
        this.takeLater(/\[[\w.]+\]/y);
        return { type: "trap", body: this.body() };
      case "function":
      case "filter": {
        const name = this.expect(/[^\s({]+/y, "a name").replace(/^\w+:/, "");
        return { type: "function", name, block: this.definition(), isFilter: keyword === "filter" };
      }
      case "class":
      case "enum":
        return this.declaration();
      case "begin":
      case "end":
      case "clean":
        return { type: "try", body: this.body(), handlers: [], last: [] };
      case "process":
        return { type: "foreach", name: "_", items: new Parser("$input").chain(), body: this.body() };
      default:
        return { type: "jump", keyword, value: this.endsCommand() ? undefined : this.jumpValue(keyword) };
    }
  }

  /** What follows `break` and `continue` is a label, and no command. */
  private jumpValue(keyword: string): Statement | undefined {
    return /^(break|continue)$/.test(keyword) ? void this.argument() : this.statement();
  }

  private body(): Statement[] {
    this.expect("{");
    const body = this.statements();
    this.expect("}");
    return body;
  }

  private condition(): Statement {
    this.expect("(");
    const test = this.statement();
    this.expect(")");
    return test;
  }

  private definition(): ScriptBlock {
    const parameters = this.takeLater("(") ? this.parameters() : undefined;
    this.expect("{");
    return this.block(parameters?.length ? parameters : undefined);
  }

  private conditional(): Statement {
    const arms: { test?: Statement; body: Statement[] }[] = [];
    do arms.push({ test: this.condition(), body: this.body() });
    while (this.takeLater(/elseif\b/iy));
    if (this.takeLater(/else\b/iy)) arms.push({ body: this.body() });
    return { type: "if", arms };
  }

  private counting(): Statement {
    this.expect("(");
    const [start, test, step] = [0, 1, 2].map(() => {
      this.lines();
      const part = this.sees(/[;)]/y) ? undefined : this.statement();
      this.takeLater(";");
      return part;
    });
    this.expect(")");
    return { type: "loop", start, test, body: [...this.body(), ...(step ? [step] : [])] };
  }

  private choice(): Statement {
    while (this.takeLater(/-(?!f)\w+/iy));
    const items: Statement = this.takeLater(/-f\w*\s+/iy) ? this.fileContent() : this.condition();
    const arms = [];
    this.expect("{");
    while (!this.takeLater("}")) {
      this.lines();
      arms.push({ test: this.argument(), body: this.body() });
      while (this.takeLater(";"));
    }
    return { type: "switch", items, arms };
  }

  /** `switch -File` reads a file's lines, as `Get-Content` does. */
  private fileContent(): Statement {
    const start = this.at;
    this.argument();
    return new Parser(`Get-Content ${this.text.slice(start, this.at)}`).chain();
  }

  /** Only the code in a class or an enum can have an effect: its methods, and its properties' first values. */
  private declaration(): Statement {
    const methods: ScriptBlock[] = [];
    this.expect(/[\w\s:,.[\]]+\{/y, "`{`");
    while (!this.takeLater("}")) {
      this.lines();
      if (this.sees(/\[/y)) this.typeName();
      else if (this.take(/\w+\s*(?=\()/y)) methods.push(this.definition());
      else if (this.take("=")) methods.push({ type: "block", parameters: [], body: [this.statement()], source: "" });
      else this.expect(/\$?\w+|;/y, "`}`");
    }
    return { type: "class", methods };
  }
}

/**
 * Parses a PowerShell script, or throws a `ParseError`.
 *
 * The tree-sitter grammars for PowerShell aren't used, because they reject everyday arguments of programs, such as
 * `npm test -- --run`, `python -` and `git log --format=%h,%s`.
 */
export function parseScript(text: string): ScriptBlock {
  return new Parser(text.replace(/^\ufeff/, "")).whole();
}
