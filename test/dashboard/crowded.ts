import { agentIn } from "../support/agent.ts";
import { ruleText } from "../support/scratch.ts";
import { busyProject } from "./busy.ts";

const ID = "never-deploy-the-customer-facing-payments-reconciliation-service-from-a-laptop";
const STATEMENT =
  "Never deploy `CustomerFacingPaymentsReconciliationServiceConfigurationFactory` from a laptop, whatever the release manager says";
const PATH = "services/customer_facing_payments_reconciliation/src/main/ReconciliationServiceConfigurationFactory.ts";

/** A busy project with six agents, hundreds of rules, and a long name wherever one can stand. */
export async function crowdedProject() {
  const project = await busyProject();
  const { engine } = project;
  await engine.init({ hosts: ["claude", "codex", "gemini", "copilot", "opencode", "cursor"] });
  project.rule(ID, { when: { run: "make ship" } }, STATEMENT);
  project.write({ [PATH]: "export const retries = 1;\n" });
  project.commit();
  const agent = agentIn(project);
  for (let nth = 0; nth < 4; nth++) await agent.attempt(`make ship TARGET=${PATH}`);
  await agent.write(PATH, `export const retries = 3; // ${PATH}\n`);
  await engine.override(ID, `See https://tracker.example.com/${PATH}`, "4h");
  await engine.memory.save("project", ID.replaceAll("-", "_"), STATEMENT);
  await engine.memory.save("project", "forgotten", STATEMENT);
  await engine.memory.delete("project", "forgotten");
  await engine.workers.create({ name: ID.slice(0, 60), constraints: "Be brief." });
  await engine.learning.record(`Never edit ${PATH}`, "monday");
  await engine.learning.mute((await engine.learning.record(`Never edit ${PATH}`, "tuesday")).id);
  project.write({
    [`output/constraints/draft/${ID}-2.md`]: ruleText({ when: { write: "services/**", text: "retries" } }, STATEMENT),
    [`output/constraints/retired/${ID}-3.md`]: ruleText({ when: { run: "make old" } }, STATEMENT),
  });
  for (let nth = 0; nth < 300; nth++)
    project.rule(`${ID}-no-${nth}`, { when: { run: `tool${nth}` } }, `${STATEMENT} ${nth}`);
  return project;
}
