import { dirname, join } from "../../../core/paths.ts";
import { isKnown } from "../../expansion/holes.ts";
import { setEnvironment } from "../../windows/environment.ts";
import { asLines, itemsOf, NOTHING, type Stream, textOf } from "../values.ts";
import { type CmdletCall, type Cmdlets, OTHER_DRIVE } from "./cmdlet.ts";
import { contentsOf, isIncluded, PATHS, printEnvironment } from "./listings.ts";

const CONTENT = `${PATHS} Filter= Encoding= AsByteStream Stream=`;

/** The paths that get past `-Include` and its kin. With `-Recurse`, those pick among all that a folder holds. */
function selected(call: CmdletCall): string[] {
  const { args, run } = call;
  const picks = args.has("recurse") && (args.get("include") ?? args.get("filter")) !== undefined;
  return call.paths().flatMap((word) => {
    const isIn = isIncluded(call, word);
    const folder = picks && !isIn && run.files.kind(word) === "folder" ? run.files.path(word) : undefined;
    return folder ? contentsOf(call, folder, true) : isIn ? word : [];
  });
}

/** Sets the variable that a path on the `Env:` drive names. */
function setVariables({ args, scope }: CmdletCall, value: string): Stream {
  for (const word of args.items("path")) {
    const name = /^env:[\\/]?(\w+)$/i.exec(word)?.[1];
    if (name) setEnvironment(name, value, scope);
  }
  return NOTHING;
}

function remove(call: CmdletCall): Stream {
  const { args, shell } = call;
  setVariables(call, "");
  const paths = selected(call);
  const recursive = args.has("recurse");
  if (paths.length === 0) return NOTHING;
  // Without `-Recurse`, only a folder that is empty is removed.
  if (!recursive && paths.every((path) => shell.objects.of(path).listing?.foldersOnly))
    return call.like("rmdir", ...paths);
  return call.like("rm", ...(recursive ? ["-r"] : []), ...(args.has("force") ? ["-f"] : []), "--", ...paths);
}

/** The destination may be a script block, which gives one for each item. */
function transfer(call: CmdletCall, parameter: string, run: (sources: string[], destination: string) => void): Stream {
  const { shell, scope, args } = call;
  const sources = selected(call);
  const block = call.block(args.get(parameter));
  if (!block && sources.length > 0) run(sources, call.path(args.text(parameter) ?? "."));
  for (const source of block ? sources : []) {
    const made = shell.each([source], scope, (own) => shell.statements(block?.body ?? [], own));
    run([source], call.path(textOf(made())));
  }
  return NOTHING;
}

function write(call: CmdletCall, paths: string[], items: string[] | undefined, append: boolean): Stream {
  const { args, run } = call;
  const text = items && (args.has("nonewline") ? textOf(items, "") : asLines(items));
  for (const path of paths) run.files.write(path, { text, append, keepsExisting: args.has("noclobber") });
  return NOTHING;
}

function writeContent(call: CmdletCall, append: boolean): Stream {
  const items = call.args.get("value") ?? call.input?.();
  setVariables(call, textOf(items));
  return write(call, selected(call), items === undefined ? undefined : itemsOf(items), append);
}

/** The file of a cmdlet whose input is its content, and never its path. */
function outputFile(call: CmdletCall, parameter: string): string[] {
  return (call.args.get(parameter) ?? call.args.get("literalpath")) === undefined ? [] : call.paths(parameter);
}

function create(call: CmdletCall, type: string): Stream {
  const { args, run } = call;
  const name = args.text("name");
  const tops = args.get("path") === undefined ? ["."] : args.items("path").filter((word) => !OTHER_DRIVE.test(word));
  const paths = tops.map((top) => call.path(name === undefined ? top : `${top}/${name}`));
  const value = args.get("value") ?? call.input?.();
  setVariables(call, textOf(value));
  for (const path of paths) {
    if (/^d/i.test(type)) call.like("mkdir", "-p", "--", path);
    else if (/^[sjh]/i.test(type))
      call.like("ln", args.has("force") ? "-sfn" : "-sn", "--", call.path(textOf(value)), path);
    // With `-Force`, a file that is already there is emptied.
    else if (args.has("force") || !run.files.kind(path)) run.files.write(path, { text: textOf(value) });
  }
  return () => paths.map((path) => run.files.path(path) ?? path);
}

function read(call: CmdletCall): Stream {
  const { args, run } = call;
  const paths = selected(call);
  const [head, tail] = [args.text("totalcount"), args.text("tail")];
  if (paths.length === 0) return printEnvironment(call) ?? NOTHING;
  if (head ?? tail) return call.like(head ? "head" : "tail", "-n", head ?? tail ?? "", "--", ...paths);
  if (!args.has("raw")) return call.like("cat", "--", ...paths);
  const content = run.exec(["cat", "--", ...paths]);
  return () => [content?.() ?? ""];
}

function search(call: CmdletCall): Stream {
  const { args } = call;
  const piped = (args.get("path") ?? args.get("literalpath")) ? undefined : call.input;
  // Files in the pipeline are searched, and any other item is a line of text.
  const searchesFiles = !piped || piped.holdsFiles === true;
  const flags = { "-i": !args.has("casesensitive"), "-v": args.has("notmatch"), "-q": args.has("quiet") };
  const context = args.items("context").at(-1);
  const paths = searchesFiles ? selected(call) : [];
  if (searchesFiles && paths.length === 0) return NOTHING;
  call.like(
    "grep",
    args.has("simplematch") ? "-F" : "-P",
    ...Object.entries(flags).flatMap(([flag, isOn]) => (isOn ? flag : [])),
    ...(context ? ["-C", context] : []),
    ...args.items("pattern").flatMap((pattern) => ["-e", pattern]),
    "--",
    ...paths,
  );
  return () => [call.unknown()];
}

const NEW_ITEM = "<Path> Name= ItemType|Type= Value|Target= Force";

/** The cmdlets that read and change files. */
export const files: Cmdlets = {
  "remove-item ri rm del erase rd rmdir": { parameters: `<Path> Filter= ${PATHS} Recurse Stream=`, run: remove },
  "copy-item cpi cp copy": {
    parameters: `<Path> <Destination> Filter= ${PATHS} Recurse Container PassThru ToSession= FromSession=`,
    run: (call) =>
      transfer(call, "destination", (sources, to) =>
        call.like("cp", ...(call.args.has("recurse") ? ["-r"] : []), "--", ...sources, to),
      ),
  },
  "move-item mi mv move": {
    parameters: `<Path> <Destination> Filter= ${PATHS} PassThru`,
    run: (call) =>
      transfer(call, "destination", (sources, to) =>
        call.like("mv", call.args.has("force") ? "-f" : "-n", "--", ...sources, to),
      ),
  },
  "rename-item rni ren": {
    parameters: "<Path> <NewName> LiteralPath|PSPath|LP= Force PassThru",
    run: (call) =>
      transfer(call, "newname", ([from = ""], name) =>
        call.like("mv", "-nT", "--", from, isKnown(from) && !name.includes("/") ? join(dirname(from), name) : name),
      ),
  },
  "new-item ni": { parameters: NEW_ITEM, run: (call) => create(call, call.args.text("itemtype") ?? "file") },
  "mkdir md": { parameters: NEW_ITEM, run: (call) => create(call, "directory") },
  "set-item si": {
    parameters: `<Path> <Value> ${PATHS}`,
    run: (call) => setVariables(call, call.args.text("value") ?? ""),
  },
  "get-content gc cat type": {
    parameters: `<Path> ${CONTENT} Raw TotalCount|First|Head= Tail|Last= ReadCount= Delimiter= Wait`,
    run: read,
  },
  "set-content sc": {
    parameters: `<Path> <Value> ${CONTENT} NoNewline PassThru`,
    run: (call) => writeContent(call, false),
  },
  "add-content ac": {
    parameters: `<Path> <Value> ${CONTENT} NoNewline PassThru`,
    run: (call) => writeContent(call, true),
  },
  "clear-content clc": { parameters: `<Path> ${CONTENT}`, run: (call) => write(call, selected(call), [], false) },
  "out-file": {
    parameters:
      "<FilePath|Path> <Encoding> LiteralPath|PSPath|LP= Append Force NoClobber|NoOverwrite Width= NoNewline InputObject=",
    run: (call) => write(call, outputFile(call, "filepath"), call.items(), call.args.has("append")),
  },
  "tee-object tee": {
    parameters: "<FilePath|Path> LiteralPath|PSPath|LP= Append Encoding= Variable= InputObject=",
    run(call) {
      const items = call.items();
      write(call, outputFile(call, "filepath"), items, call.args.has("append"));
      return () => items;
    },
  },
  "export-csv epcsv": {
    parameters: "<Path> LiteralPath= Append NoClobber Encoding= Delimiter= InputObject=",
    run: exportTo,
  },
  "export-clixml": { parameters: "<Path> LiteralPath= NoClobber Encoding= Depth= InputObject=", run: exportTo },
  "import-csv ipcsv": { parameters: "<Path> <Delimiter> LiteralPath= Header= Encoding=", run: importFrom },
  "import-clixml": { parameters: "<Path> LiteralPath=", run: importFrom },
  "format-hex fhx": { parameters: "<Path> LiteralPath= Count= Offset= Encoding=", run: importFrom },
  "select-string sls": {
    parameters: `<Pattern> <Path> ${PATHS} SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis Context= Encoding= InputObject=`,
    run: search,
  },
  "expand-archive": {
    parameters: "<Path> <DestinationPath> LiteralPath= Force PassThru",
    run(call) {
      const folder = call.path(call.args.text("destinationpath") ?? ".");
      for (const path of call.paths()) call.like("unzip", call.args.has("force") ? "-o" : "-n", path, "-d", folder);
    },
  },
  "compress-archive": {
    parameters: "<Path> <DestinationPath> LiteralPath= CompressionLevel= Update Force PassThru",
    run: (call) => call.like("zip", "-r", call.path(call.args.text("destinationpath") ?? ""), ...call.paths()),
  },
};

function exportTo(call: CmdletCall): Stream {
  return write(call, outputFile(call, "path"), undefined, call.args.has("append"));
}

function importFrom(call: CmdletCall): void {
  for (const path of outputFile(call, "path")) call.run.files.read(path);
}
