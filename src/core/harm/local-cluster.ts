import { type Analysis, type Effect, isFileEffect, isNamed, type RunEffect } from "../effect.ts";
import type { Facts } from "../facts.ts";
import { resolvePath } from "../paths.ts";

/** The names that these tools give to their contexts. */
const LOCAL_CONTEXT = /^((kind|k3d)-.+|minikube|docker-(for-)?desktop|rancher-desktop|orbstack|colima)$/;

function optionValue({ forms }: RunEffect, ...wanted: string[]): string | undefined {
  return forms[0]?.options.findLast(({ names }) => names.some((name) => wanted.includes(name)))?.value;
}

/** Undefined if an earlier part of the line may have chosen another, or another user. */
function currentContext(run: RunEffect, { effects }: Analysis, facts: Facts): string | undefined {
  const files = optionValue(run, "--kubeconfig") ?? run.env.KUBECONFIG ?? facts.kubeconfig;
  const [file = ""] = (files ?? `${facts.home}/.kube/config`).split(/(?<!^[A-Za-z]):|;/);
  const path = resolvePath(run.cwd ?? "/", file);
  const maySwitch = (effect: Effect) =>
    isFileEffect(effect)
      ? effect.kind !== "read" && effect.path === path
      : effect.kind === "run" &&
        (isNamed(effect, /^(kubectx|kubie|aws|gcloud|az|doctl|eksctl|tsh|sudo|doas)$/) ||
          effect.args.some((arg) => /^(use-context|use|ctx|current-context|login|KUBECONFIG)$/.test(arg)));
  if (run.elsewhere === "machine" || effects.slice(0, effects.indexOf(run)).some(maySwitch)) return undefined;
  return /^current-context: *["']?([^\s"']+)/m.exec(facts.text(path) ?? "")?.[1];
}

/** Whether the command line or the kubeconfig file shows that the command acts on a cluster on this machine. */
export function usesLocalCluster(run: RunEffect, analysis: Analysis, facts: Facts): boolean {
  if (optionValue(run, "--server", "-s", "--cluster") !== undefined) return false;
  return LOCAL_CONTEXT.test(
    optionValue(run, "--context", "--kube-context") ?? currentContext(run, analysis, facts) ?? "",
  );
}
