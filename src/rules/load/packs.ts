import type { Constraint } from "../../core/rule/constraint.ts";
import compiled from "./packs.generated.json" with { type: "json" };

/** The rule files of `packs/`, parsed when the package is built. */
export const PACK_RULES = compiled as unknown as Constraint[];
