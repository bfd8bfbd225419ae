import type { Violation } from "../../core/verdict/violation.ts";
import type { Project } from "../../project/project.ts";
import type { CallIdentity } from "../identity.ts";
import { inThisTurn } from "../turns.ts";
import { allowanceFor } from "./overrides.ts";

const MOST_OBJECTIONS = 3;

/** A model may keep being wrong, so after enough refusals in one turn the person is asked instead. */
export async function escalated(
  project: Project,
  violation: Violation,
  session: string | undefined,
  { digest, delivery }: CallIdentity,
): Promise<Violation> {
  if (!violation.judged || violation.response !== "deny" || session === undefined) return violation;
  // `ce allow` starts a new turn, but it applies to the action that was refused in the previous one.
  if (await allowanceFor(project, session, digest, delivery)) return { ...violation, response: "ask" };
  const objections = (await inThisTurn(project, session, "violation")).filter(
    ({ rule, data }) => rule === violation.constraint_id && data.judged && data.call !== delivery,
  );
  if (objections.length < MOST_OBJECTIONS) return violation;
  const message = `The judge has refused ${objections.length} times in this turn and may be wrong, so the person decides. ${violation.message}`;
  return { ...violation, response: "ask", message };
}
