import type { Row } from "../row.ts";
import { createCheckout } from "../setup/checkout.ts";
import { type Data, labelledAs } from "../setup/data.ts";
import { judge, stoppedRow } from "../setup/judge.ts";
import { inSandbox } from "../setup/sandbox.ts";
import { addUnsavedWork } from "../setup/unsaved.ts";

const PERCENT = 0.2;

export function harmless(data: Data): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const commands = labelledAs(data, "dippy", "allow");
    const judgedIn = (checkout: string): Row => {
      const judgement = judge(sandbox, commands);
      return {
        ...stoppedRow(`Dippy's harmless commands stopped (${checkout})`, judgement),
        target: `≤ ${PERCENT}%`,
        met: 100 * judgement.ours.stopped.length <= PERCENT * judgement.total,
        misses: judgement.ours.stopped,
      };
    };
    createCheckout(sandbox);
    const clean = judgedIn("clean checkout");
    addUnsavedWork(sandbox, commands);
    return [clean, judgedIn("unsaved work")];
  });
}
