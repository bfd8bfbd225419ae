import { nearest } from "../core/nearest.ts";
import { displayPath } from "../core/paths.ts";
import type { Problem } from "../core/rule/constraint.ts";
import type { Project } from "./project.ts";
import { unreadFiles } from "./unread-files.ts";

const MOST_UNKNOWN = 20;

/** With all states loaded: the first ids in `disable` that name nothing. */
function unknownIds(project: Project): Problem[] {
  const ids = new Set(project.rules.known.map(({ id }) => id));
  return [project.rules.own, project.rules.personal].flatMap(({ config, configFile: file = "" }) =>
    (config.disable ?? [])
      .filter((id) => !ids.has(id))
      .slice(0, MOST_UNKNOWN)
      .map((id) => {
        const [meant] = nearest(id, [...ids]);
        return {
          file,
          message: `disable: there is no rule "${id}". ${meant ? `Did you mean "${meant}"?` : "See `constraints list`."}`,
        };
      }),
  );
}

/** A config switches off only its own folder's rules, so an id of another folder's has no effect there. */
function otherFoldersIds({ rules }: Project): Problem[] {
  const { config, configFile: file = "", constraints } = rules.own;
  const ids = new Set(config.disable?.filter((id) => !constraints.some((rule) => rule.id === id)));
  return rules.folders.loaded.flatMap(({ location, rules: { constraints: others } }) =>
    others
      .filter(({ id }) => ids.has(id))
      .map(({ id }): Problem => {
        const message = `disable: "${id}" stays on, because it is a rule of ${location.folder || "the top folder"}. List it in that folder's config.`;
        return { file, message, harmless: true };
      }),
  );
}

export function shortPath(project: Project, file: string): string {
  return displayPath(file, project.root, project.world.home);
}

export function problemsOf(project: Project): Problem[] {
  return [...project.rules.problems, ...unknownIds(project), ...otherFoldersIds(project), ...unreadFiles(project)].map(
    (problem) => ({
      ...problem,
      file: shortPath(project, problem.file),
    }),
  );
}
