import { isAbsolute } from "../../core/paths.ts";
import { isKnown } from "../expansion/holes.ts";
import type { Scope } from "../scope.ts";
import { setEnvironment } from "../windows/environment.ts";
import { slashed } from "../windows/paths.ts";
import type { Argument, Interpreter } from "./interpreter.ts";
import { parseScript } from "./parser/parse.ts";
import { itemsOf, textOf, truthOf, unwrapped, type Value } from "./values.ts";
import { readVariable } from "./variables.ts";

/**
 * .NET's calls, each as the cmdlet that does the same. In a row, `-Name:0` passes the call's first argument, and
 * `-Name` is a switch.
 */
const CMDLETS: [call: RegExp, row: string][] = [
  [/^io\.file::writeall(text|bytes)$/, "Set-Content -LiteralPath:0 -Value:1 -NoNewline"],
  [/^io\.file::writealllines$/, "Set-Content -LiteralPath:0 -Value:1"],
  [/^io\.file::appendall(text|bytes)$/, "Add-Content -LiteralPath:0 -Value:1 -NoNewline"],
  [/^io\.file::(appendalllines|appendtext|openwrite)$/, "Add-Content -LiteralPath:0 -Value:1"],
  [/^io\.(file::create(text)?|streamwriter::new)$/, "Set-Content -LiteralPath:0"],
  [/^io\.(file::(readall(text|bytes)|open(read|text)?)|streamreader::new)$/, "Get-Content -LiteralPath:0 -Raw"],
  [/^io\.file::read(all)?lines$/, "Get-Content -LiteralPath:0"],
  [/^io\.file::copy$/, "Copy-Item -LiteralPath:0 -Destination:1"],
  [/^io\.(file|directory)::move$/, "Move-Item -LiteralPath:0 -Destination:1 -Force:2"],
  [/^io\.file::replace$/, "Move-Item -LiteralPath:0 -Destination:1 -Force"],
  [/^io\.(file|directory)::delete$/, "Remove-Item -LiteralPath:0 -Recurse:1"],
  [/^io\.directory::createdirectory$/, "mkdir -Path:0"],
  [/^io\.directory::(get|enumerate)files$/, "Get-ChildItem -LiteralPath:0 -Filter:1 -File -Recurse:2"],
  [/^io\.directory::(get|enumerate)directories$/, "Get-ChildItem -LiteralPath:0 -Filter:1 -Directory -Recurse:2"],
  [/^io\.(path::getfullpath|(file|directory)info::new)$/, "Resolve-Path -LiteralPath:0"],
  [/^io\.path::getfilename$/, "Split-Path -Path:0 -Leaf"],
  [/^io\.path::getdirectoryname$/, "Split-Path -Path:0"],
  [/^io\.path::gettempfilename$/, "New-TemporaryFile"],
  [/^io\.compression\.zipfile::extracttodirectory$/, "Expand-Archive -Path:0 -DestinationPath:1"],
  [/^diagnostics\.process::start$/, "Start-Process -FilePath:0 -ArgumentList:1"],
  [/^environment::getenvironmentvariables$/, "printenv"],
  [/^console::write(line)?$/, "Write-Host -Object:0"],
];

function runRow(shell: Interpreter, row: string, values: Value[], scope: Scope, source: string): Value {
  const [name = "", ...words] = row.split(" ");
  const args = words.flatMap((word): Argument[] => {
    const [parameter, index] = word.slice(1).split(":");
    const value = values[Number(index)];
    return index !== undefined && value === undefined ? [] : [{ name: parameter, value }];
  });
  return unwrapped(shell.command({ name, args, source }, scope)());
}

/** Calls a static method, named as in `io.file::delete`. Undefined when its result isn't known. */
export function callStatic(
  shell: Interpreter,
  name: string,
  args: Value[],
  scope: Scope,
  source: string,
): Value | undefined {
  const { line } = shell;
  const row = CMDLETS.find(([call]) => call.test(name))?.[1];
  if (row) return runRow(shell, row, args, scope, source);
  const [first = "", second = ""] = args.map((value) => textOf(value));
  switch (name) {
    case "io.path::combine":
    case "io.path::join":
      return args
        .flatMap(itemsOf)
        .map((part) => slashed(part, scope, line))
        .reduce(
          (path, part) => (path === "" || (isAbsolute(part) && !name.endsWith("join")) ? part : `${path}/${part}`),
          "",
        );
    case "io.path::gettemppath":
      return `${line.facts.temp}/`;
    case "environment::getenvironmentvariable":
      return readVariable(`env:${first}`, scope, line);
    case "environment::setenvironmentvariable":
      setEnvironment(first, second, scope);
      return [];
    case "environment::exit":
      scope.exits.push(scope.status);
      return undefined;
    case "scriptblock::create":
      return shell.objects.make(source, { block: parseScript(`iex '${first.replace(/['\u2018-\u201b]/g, "$&$&")}'`) });
    case "convert::frombase64string":
      // Bytes are kept as the text that they spell, in UTF-8 or, for ASCII, in UTF-16.
      return isKnown(first) ? Buffer.from(first, "base64").toString().replaceAll("\0", "") : undefined;
    default:
      return undefined;
  }
}

/** The methods of a file, a folder or a web client that change files. False for any other method. */
export function callOnFile(
  shell: Interpreter,
  paths: string[],
  name: string,
  [first, second = ""]: string[],
  scope: Scope,
  source: string,
): boolean {
  const run = (row: string, ...values: Value[]) => runRow(shell, row, values, scope, source);
  if (name === "delete") run(`Remove-Item -LiteralPath:0${truthOf(first ?? []) ? " -Recurse" : ""}`, paths);
  else if (first === undefined) return false;
  else if (name === "moveto") run("Move-Item -LiteralPath:0 -Destination:1", paths, first);
  else if (name === "copyto") run("Copy-Item -LiteralPath:0 -Destination:1", paths, first);
  else if (name === "downloadfile") run("Invoke-WebRequest -Uri:0 -OutFile:1", first, second);
  else return false;
  return true;
}
