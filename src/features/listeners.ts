import type { Listener } from "../project/listener.ts";
import type { Project } from "../project/project.ts";
import { changes } from "./changes/listener.ts";
import { insights } from "./insights/listener.ts";
import { invariants } from "./invariants/listener.ts";
import { learning } from "./learning/listener.ts";
import { lifecycle } from "./lifecycle/listener.ts";
import { memory } from "./memory/listener.ts";
import { team } from "./team/listener.ts";

/** The features that join the hook, in the order in which they are called. */
export const LISTENERS: readonly Listener<Project>[] = [
  changes,
  invariants,
  memory,
  lifecycle,
  learning,
  team,
  insights,
];
