import { basename, join } from "../core/paths.ts";
import { CONFIG_FILES } from "../core/rule/config.ts";
import type { Problem } from "../core/rule/constraint.ts";
import { HARNESS_FILES } from "../core/rule/harness.ts";
import { MONITOR_FILES } from "../core/rule/monitor.ts";
import type { Project } from "./project.ts";

/** Of each kind, the first name that exists is read. Where the name may be a coincidence, the text must show a `sign`. */
const KINDS: [lookalike: RegExp, names: readonly string[], sign?: RegExp][] = [
  [
    /^\.?constraint[-_]?engine\.(ya?ml|json|toml)(\.txt)?$/i,
    CONFIG_FILES.flatMap((name) => [name, name.replace(/yaml$/, "yml")]),
  ],
  [/^\.?constraint[-_]?monitor\.(ya?ml|json)(\.txt)?$/i, MONITOR_FILES],
  [/^harness\.(md|markdown)(\.txt)?$/i, HARNESS_FILES, /^#+ *constraints/im],
];

/** Files whose names say that they are meant for us, but that aren't read. */
export function unreadFiles(project: Project): Problem[] {
  const { root } = project;
  const files = [".", ".claude", ".openclaw"].flatMap((folder) =>
    project.world.disk.names(join(root, folder)).map((name) => join(folder, name)),
  );
  return KINDS.flatMap(([lookalike, names, sign]) => {
    const instead = names.find((name) => files.includes(name)) ?? names[0];
    const message = `This file isn't read. Move what it holds to ${instead}.`;
    return files
      .filter((file) => lookalike.test(basename(file)) && file !== instead)
      .map((file): Problem => ({ file: join(root, file), message, harmless: true }))
      .filter(({ file }) => !sign || sign.test(project.world.disk.text(file) ?? ""));
  });
}
