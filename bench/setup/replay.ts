import { createCheckout } from "./checkout.ts";
import type { Data } from "./data.ts";
import { type Judgement, judge } from "./judge.ts";
import { relocate } from "./relocate.ts";
import { inSandbox } from "./sandbox.ts";

let replay: Promise<Judgement> | undefined;

/** Judges every real command in a clean checkout. The peer takes half a minute, so speed and accuracy share a run. */
export function replayRealCommands(data: Data): Promise<Judgement> {
  replay ??= inSandbox((sandbox) => {
    createCheckout(sandbox);
    const commands = relocate(sandbox, data.real).map(({ command }) => command);
    return judge(sandbox, commands);
  });
  return replay;
}
