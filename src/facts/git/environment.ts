type Variables = Record<string, string | undefined>;

/** The hook's client packs the `GIT_CONFIG_*` variables into this one, because their names aren't fixed. */
export const PACKED_GIT_CONFIG = "CONSTRAINT_ENGINE_GIT_CONFIG";

const byHome = new Map<string, Variables>();

export function packGitConfig(variables: Variables): string {
  const names = Object.keys(variables).filter((name) => name.startsWith("GIT_CONFIG_"));
  return names.map((name) => `${name}=${variables[name]}`).join("\x1e");
}

/** The variables that say where git's settings are. Others, such as `GIT_DIR`, would send it to another repository. */
export function gitConfigIn(variables: Variables): Variables {
  const packed = (variables[PACKED_GIT_CONFIG] ?? "").split("\x1e").map((entry) => entry.split(/=(.*)/s, 2));
  const config = [...Object.entries(variables), ...packed].filter(([name]) => name?.startsWith("GIT_CONFIG_"));
  return { ...Object.fromEntries(config), XDG_CONFIG_HOME: variables.XDG_CONFIG_HOME || undefined };
}

/** Git gets these variables whenever it is run for this home folder. */
export function setGitConfig(home: string, config: Variables): void {
  byHome.set(home, config);
}

export function gitEnvironment(home: string): Variables {
  const { PATH, SystemRoot } = process.env;
  const fixed = { GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", LC_ALL: "C" };
  return { ...byHome.get(home), PATH, SystemRoot, HOME: home, ...fixed };
}
