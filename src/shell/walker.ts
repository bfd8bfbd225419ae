import type { CompoundList, PipelineNode } from "unbash";
import type { Expander } from "./expansion/expand.ts";
import type { Output, Scope } from "./scope.ts";

/** What a loop, a list or a command needs in order to analyse the commands inside it. */
export interface Walker {
  node(node: PipelineNode | CompoundList, scope: Scope): Output;
  /** Analyses a condition, whose failure doesn't trigger `set -e`. */
  tested(node: PipelineNode | CompoundList, scope: Scope): Output;
  /** Analyses commands that may be skipped. */
  optional(run: () => Output): Output;
  expander(scope: Scope): Expander;
}
