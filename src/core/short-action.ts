const FILE_ACTION = /(?:^|, )(?:write|edit|delete|read) /;

/**
 * A stored action as it is shown, with a file tool's paths written from the project's root. The root is worked out
 * from the action's files, since the dashboard and the hub don't know where a checkout lies.
 *
 * @example
 * shortAction("write /work/shop/src/a.ts", [{ path: "src/a.ts" }]); // "write src/a.ts"
 */
export function shortAction(action: string, files: readonly { path?: string }[]): string {
  const [command, ...named] = action.split(FILE_ACTION);
  if (command !== "") return action;
  const [root] = named
    .flatMap((whole) =>
      files.flatMap(({ path }) => (path && whole.endsWith(`/${path}`) ? whole.slice(0, -path.length) : [])),
    )
    .sort((one, other) => one.length - other.length);
  return root ? action.replaceAll(` ${root}`, " ") : action;
}
