import type { Facts } from "../../core/facts.ts";
import { memo } from "../../core/memo.ts";
import { expandHome, isAbsolute, join, resolvePath, within } from "../../core/paths.ts";
import type { Guarded } from "../../hosts/host.ts";
import { GUARDED, MOVED_BY } from "../../hosts/index.ts";

/** The hosts' guarded files, by the absolute paths at which the caller's variables have put them. */
export const movedSettings = memo((facts: Facts): Guarded[] =>
  Object.entries(facts.moved ?? {}).flatMap(([name, value]) => {
    const [usual, place] = [join("/", MOVED_BY.get(name) ?? ""), expandHome(value, facts.home)];
    if (!isAbsolute(place)) return [];
    const moved = (file: string) => {
      const rest = within(usual, file.replace(/^(~\/)?/, "/"));
      return rest === undefined ? [] : facts.real(resolvePath(place, rest || "."));
    };
    return GUARDED.map(({ files, keys }) => ({ files: files.flatMap(moved), keys }));
  }),
);
