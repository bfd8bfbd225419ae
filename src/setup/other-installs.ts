import { attempt } from "../facts/disk.ts";
import { readSettings } from "../files/settings.ts";
import type { InstallTarget, Setup } from "../hosts/setup.ts";
import type { Project } from "../project/project.ts";
import { lastStartWasByPlugin } from "../project/state/hook-calls.ts";

/** Where the host finds our hook, other than in what `init` writes: a settings file, or words for the place. */
export function installedElsewhere(project: Project, setup: Setup, place: InstallTarget): string | undefined {
  const file = attempt(() => setup.otherSettings?.(place, readSettings));
  // An option such as `--plugin-dir` is in no file, and shows only by its calls.
  const isLoaded = !file && place.scope === "user" && lastStartWasByPlugin(project, setup.host.name);
  return isLoaded ? "the plugin that its last session loaded" : file;
}
