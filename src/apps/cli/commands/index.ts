import type { Register } from "../command.ts";
import { add } from "./add.ts";
import { audit } from "./audit.ts";
import { backtest } from "./backtest.ts";
import { changes, undo } from "./changes.ts";
import { check } from "./check.ts";
import { completions } from "./completions.ts";
import { daemon } from "./daemon.ts";
import { dashboard } from "./dashboard/index.ts";
import { approve, circuit, override, threshold } from "./decisions.ts";
import { doctor } from "./doctor.ts";
import { importFiles } from "./import.ts";
import { init, uninstall } from "./init.ts";
import { invariants } from "./invariants/index.ts";
import { learning } from "./learning/index.ts";
import { lifecycle, version } from "./lifecycle.ts";
import { list } from "./list.ts";
import { memory } from "./memory/index.ts";
import { promote } from "./promote.ts";
import { run } from "./run.ts";
import { serving } from "./serving/index.ts";
import { show } from "./show.ts";
import { skill } from "./skill.ts";
import { status } from "./status.ts";
import { team } from "./team/index.ts";
import { test } from "./test.ts";
import { trust } from "./trust.ts";
import { update } from "./update.ts";
import { violations } from "./violations.ts";

export const GROUPS: Record<string, Register[]> = {
  "Set up:": [init, doctor, uninstall, skill, trust, daemon, completions],
  "Enforce:": [check, status, list, show, violations, override, approve, run, circuit, audit],
  "Undo:": [changes, undo],
  "Write rules:": [add, importFiles, promote, test, backtest, update, lifecycle, version],
  "Learn:": [...learning, threshold],
  "Remember:": memory,
  "Invariants:": invariants,
  "Serve:": [...dashboard, ...serving, ...team],
};
