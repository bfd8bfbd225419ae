export interface ScriptBlock {
  type: "block";
  parameters: { name: string; isSwitch: boolean; fallback?: Expression }[];
  body: Statement[];
  /** The text between the braces. */
  source: string;
}

/** A property, or with `args` a method call. */
export interface Member {
  type: "member";
  target: Expression;
  name: Expression;
  args?: Expression[];
  source: string;
}

export type Expression =
  /** `bare` text has no quotes, so a program's wildcards in it are expanded. */
  | { type: "text"; parts: (string | Expression)[]; bare?: boolean }
  | { type: "number"; value: string }
  | { type: "variable"; name: string }
  /** A `tight` list has no space around its commas, and a program gets it as one argument. */
  | { type: "list"; items: Expression[]; tight?: boolean }
  | { type: "group"; body: Statement[]; isList: boolean }
  | { type: "table"; entries: [Expression, Statement][] }
  | { type: "type"; name: string }
  | { type: "cast"; name: string; operand: Expression }
  | { type: "unary"; operator: string; operand: Expression }
  | { type: "binary"; operator: string; left: Expression; right: Expression }
  | { type: "ternary"; test: Expression; ways: Expression[] }
  | { type: "index"; target: Expression; index: Expression }
  | Member
  | ScriptBlock;

export type CommandElement =
  /** `value` is what follows a colon, as in `-Confirm:$false`. */
  | { type: "parameter"; name: string; value?: Expression }
  | { type: "argument" | "splat"; value: Expression }
  /** The text after `--%`, which a program gets as it is. */
  | { type: "verbatim"; text: string };

export interface Redirection {
  /** `1` to `6`, or `*` for all. */
  stream: string;
  append: boolean;
  target: Expression;
}

export interface Stage {
  /** The command's name or, without `elements`, an expression whose value starts the pipeline. */
  head: Expression;
  elements?: CommandElement[];
  /** It is called with `.`, and so sets the caller's variables. */
  dotted?: boolean;
  redirections: Redirection[];
  source: string;
}

export type Statement =
  /** Pipelines joined by `&&` and `||`. */
  | { type: "chain"; pipelines: Stage[][]; operators: string[]; background: boolean }
  | { type: "assignment"; target: Expression; operator: string; value: Statement }
  /** The arm of `else` has no test. */
  | { type: "if"; arms: { test?: Statement; body: Statement[] }[] }
  | { type: "loop"; start?: Statement; test?: Statement; body: Statement[]; until?: boolean; testsLast?: boolean }
  | { type: "foreach"; name: string; items: Statement; body: Statement[] }
  | { type: "switch"; items: Statement; arms: { test: Expression; body: Statement[] }[] }
  | { type: "try"; body: Statement[]; handlers: Statement[][]; last: Statement[] }
  | { type: "trap"; body: Statement[] }
  | { type: "function"; name: string; block: ScriptBlock; isFilter: boolean }
  | { type: "class"; methods: ScriptBlock[] }
  | { type: "jump"; keyword: string; value?: Statement };
