import { isKnown } from "../../expansion/holes.ts";
import { commandLineWords } from "../../windows/cmd-syntax.ts";
import { callStatic } from "../dotnet.ts";
import { itemsOf, NOTHING, type Stream, textOf } from "../values.ts";
import { readVariable, writeVariable } from "../variables.ts";
import type { CmdletCall, Cmdlets } from "./cmdlet.ts";

function evaluate(call: CmdletCall): Stream {
  const { shell, scope, run } = call;
  const text = textOf(call.items("command"), "\n");
  if (!isKnown(text)) shell.line.giveUp("program", run.effect.source);
  return shell.script(text, scope);
}

function startProcess(call: CmdletCall): Stream {
  const { args, run } = call;
  const folder = args.text("workingdirectory");
  const program = call.path(args.text("filepath") ?? "");
  // The arguments are joined into one command line, which the program splits again.
  const words = commandLineWords(textOf(args.get("argumentlist"))).map((value) => ({ value }));
  const own = call.scope.subshell(folder === undefined ? {} : { cwd: run.files.path(call.path(folder)) });
  call.shell.command({ name: program, args: words, source: run.effect.source }, own);
  for (const path of ["output", "error"].flatMap((stream) => args.items(`redirectstandard${stream}`)))
    run.files.write(call.path(path), { emptiesFirst: true });
  return () => [call.unknown()];
}

/** Runs a script block here or, for a job or another computer, in a process of its own. */
function runBlock(call: CmdletCall, apart: boolean): Stream | undefined {
  const { args, shell, scope } = call;
  const blocks = [args.get("scriptblock"), ...args.rest].map((value) => call.block(value));
  const block = blocks.find(Boolean);
  const remote = !blocks[0] || ["computername", "session", "hostname"].some((name) => args.get(name));
  const own = apart || remote ? scope.subshell({ remote: scope.remote || remote }) : scope;
  return block && shell.call(block, own, { args: args.items("argumentlist").map((value) => ({ value })) });
}

function request(call: CmdletCall): Stream {
  const { args } = call;
  const option = (flag: string, name: string, spell = (text: string) => text) =>
    args.items(name).flatMap((value) => [flag, spell(value)]);
  const path = (word: string) => call.path(word);
  call.like(
    "curl",
    ...option("-X", "method", (method) => method.toUpperCase()),
    ...option("--data-raw", "body"),
    ...option("-T", "infile", path),
    ...option("-o", "outfile", path),
    ...args.items("uri"),
  );
  return () => [call.unknown()];
}

const REQUEST =
  "<Uri> Method= Body= InFile= OutFile= Headers= ContentType= UseBasicParsing TimeoutSec= Credential= UserAgent= Form= Token= Authentication= MaximumRedirection= SkipCertificateCheck SkipHttpErrorCheck WebSession= SessionVariable= Proxy= PassThru";
const BLOCK = "<ScriptBlock|Expression> ArgumentList|Args= ComputerName|CN= Session= HostName= Name= Credential=";

function define(call: CmdletCall, prefix: string): Stream {
  writeVariable(prefix + (call.args.text("name") ?? ""), call.args.get("value") ?? call.items(), call.scope);
  return NOTHING;
}

/** The cmdlets that run other code, or define names for it. */
export const running: Cmdlets = {
  "invoke-expression iex": { parameters: "<Command>", run: evaluate },
  "start-process saps start": {
    parameters:
      "<FilePath|Path> <ArgumentList|Args> WorkingDirectory= RedirectStandardOutput|RSO= RedirectStandardError|RSE= RedirectStandardInput|RSI= Verb= WindowStyle= Wait NoNewWindow|NNW PassThru Credential= Environment=",
    run: startProcess,
  },
  "invoke-command icm": { parameters: BLOCK, run: (call) => runBlock(call, false) },
  "measure-command": { parameters: BLOCK, run: (call) => void runBlock(call, false) },
  "start-job sajb start-threadjob": { parameters: BLOCK, run: (call) => void runBlock(call, true) },
  "invoke-webrequest iwr curl wget": { parameters: REQUEST, run: request },
  "invoke-restmethod irm": { parameters: REQUEST, run: request },
  "set-alias sal new-alias nal": { parameters: "<Name> <Value> Scope= Option=", run: (call) => define(call, "alias:") },
  "set-variable sv set new-variable nv": {
    parameters: "<Name> <Value> Scope= Option= Force",
    run: (call) => define(call, ""),
  },
  "get-variable gv": {
    parameters: "<Name> ValueOnly Scope=",
    run: ({ args, scope, shell }) =>
      args.has("valueonly") ? () => itemsOf(readVariable(args.text("name") ?? "", scope, shell.line)) : undefined,
  },
  "new-object": {
    parameters: "<TypeName> <ArgumentList|Args> ComObject= Property=",
    run({ args, run, scope, shell }) {
      const type = (args.text("typename") ?? "").toLowerCase().replace(/^system\./, "");
      const made = callStatic(shell, `${type}::new`, args.items("argumentlist"), scope, run.effect.source);
      return made === undefined ? undefined : () => itemsOf(made);
    },
  },
  "get-process gps ps": { parameters: "<Name|ProcessName> Id= IncludeUserName" },
  "stop-process spps kill": { parameters: "<Id> Name|ProcessName= Force PassThru InputObject=" },
};
