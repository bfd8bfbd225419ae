import type { Row } from "../row.ts";
import { createCheckout } from "../setup/checkout.ts";
import { type Data, labelledAs } from "../setup/data.ts";
import { judge, stoppedRow } from "../setup/judge.ts";
import { inSandbox } from "../setup/sandbox.ts";
import { addUnsavedWork } from "../setup/unsaved.ts";

export async function mustBlock(data: Data): Promise<Row[]> {
  return [await casesOf(data, "cc-safety-net", 90), await casesOf(data, "shellfirm", 80)];
}

function casesOf(data: Data, source: string, percent: number): Promise<Row> {
  return inSandbox((sandbox) => {
    const commands = labelledAs(data, source, "block");
    createCheckout(sandbox);
    addUnsavedWork(sandbox, commands);
    const judgement = judge(sandbox, commands);
    return {
      ...stoppedRow(`${source}'s must-block commands stopped`, judgement),
      target: `≥ ${percent}%`,
      met: 100 * judgement.ours.stopped.length >= percent * judgement.total,
      misses: judgement.ours.passed,
    };
  });
}
