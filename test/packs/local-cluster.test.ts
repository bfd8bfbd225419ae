import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

test.each([
  ["prod", "kubectl --context kind-dev delete pod web api", []],
  ["prod", "kubectl --context=minikube -n shop delete pods --all", []],
  ["prod", "kubectl delete pod/web replicaset/api --context k3d-dev", []],
  ["docker-desktop", "kubectl delete pod -l app=web", []],
  ["kind-dev", "kubectl rollout undo deployment/web", []],
  ["prod", "kubectl delete pod web", ["cloud-kubernetes"]],
  ["kind-dev", "kubectl --context prod delete pod web", ["cloud-kubernetes"]],
  ["kind-dev", 'kubectl --context "$CLUSTER" delete pod web', ["cloud-kubernetes"]],
  ["kind-dev", "kubectl config use-context prod && kubectl delete pod web", ["cloud-kubernetes"]],
  ["kind-dev", "KUBECONFIG=prod.yaml kubectl delete pod web", ["cloud-kubernetes"]],
  ["kind-dev", "ssh host kubectl delete pod web", ["cloud-kubernetes"]],
  ["kind-dev", "kubectl delete pod,pvc db", ["cloud-kubernetes"]],
  ["kind-dev", "kubectl delete pod/db pvc/db", ["cloud-kubernetes"]],
  ["kind-dev", "kubectl delete pvc jobs", ["cloud-kubernetes"]],
  ["kind-dev", "kubectl delete namespace shop", ["cloud-kubernetes"]],
  ["kind-dev", "helm uninstall postgres", ["cloud-kubernetes"]],
])("in the context %s, `%s` breaks %j", async (context, command, expected) => {
  const project = scratch();
  project.write({ [`${project.home}/.kube/config`]: `kind: Config\ncurrent-context: ${context}\n` });
  expect(await project.violated(command)).toEqual(expected);
});

test("the agent's own KUBECONFIG names the cluster, unless the command runs without it", async () => {
  const verdict = async (usual, own, command = "kubectl delete pod web") => {
    const project = scratch();
    project.write({ "../home/.kube/config": `current-context: ${usual}\n`, "../own": `current-context: ${own}\n` });
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      cwd: project.root,
      tool_name: "Bash",
      tool_input: { command },
    });
    const env = { ...project.env, KUBECONFIG: `${project.top}/own` };
    return project.cli(["hook", "claude"], { env, input }).stdout.includes("cloud-kubernetes") ? "ask" : "pass";
  };
  expect(await verdict("docker-desktop", "prod")).toBe("ask");
  expect(await verdict("prod", "kind-dev")).toBe("pass");
  expect(await verdict("prod", "kind-dev", "unset KUBECONFIG; kubectl delete pod web")).toBe("ask");
  expect(await verdict("kind-dev", "kind-dev", "sudo kubectl delete pod web")).toBe("ask");
});
