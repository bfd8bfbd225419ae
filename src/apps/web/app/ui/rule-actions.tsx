import type { Stop } from "../../../../features/insights/types.ts";
import { rulePath, useCan } from "../api.ts";
import { linkTo } from "../location.ts";
import { ActionButton, Field, FormButton } from "./controls.tsx";
import { Prose } from "./parts.tsx";

/** Plain text where there is no one project's rule to show. */
export function RuleLink({ id, text = id }: { id: string; text?: string }) {
  const words = <Prose text={text} />;
  return useCan()("GET rules") ? <a href={linkTo("constraints", { id })}>{words}</a> : words;
}

/** From a stop's card, the override is only for that stop's session. */
export function OverrideButton({ id, stop }: { id: string; stop?: Pick<Stop, "id" | "session"> }) {
  const whom = stop?.session ? "This session" : "Every session";
  return (
    <FormButton
      needs="POST constraints/:id/override"
      label="Override"
      title={`Override ${id}`}
      path={rulePath(id, "override")}
      done={`${id} is overridden.`}
      bodyOf={(fields) => ({ ...fields, stop: stop?.id })}
    >
      <p className="muted">Actions that break it will go through. Your reason is kept for the audit trail.</p>
      <Field label="Reason">
        <input name="reason" required maxLength={500} placeholder="Emergency hotfix" autoComplete="off" />
      </Field>
      <Field label="For">
        <select name="duration">
          <option value="once">{stop ? "This action, once" : "The next action, in any session"}</option>
          {!stop && <option value="session">The agent session that it last stopped</option>}
          {stop?.session && <option value="session">The rest of this session</option>}
          <option value="30m">{whom}, for 30 minutes</option>
          <option value="4h">{whom}, for 4 hours</option>
          <option value="24h">{whom}, for 24 hours</option>
        </select>
      </Field>
    </FormButton>
  );
}

export function WithdrawButton({ id }: { id: string }) {
  return (
    <ActionButton needs="POST constraints/:id/revoke" path={rulePath(id, "revoke")} done={`${id} is enforced again.`}>
      Withdraw override
    </ActionButton>
  );
}

export function ResetButton({ id }: { id: string }) {
  return (
    <ActionButton
      needs="POST constraints/:id/reset"
      path={rulePath(id, "reset")}
      done={`The circuit of ${id} is closed.`}
    >
      Reset circuit
    </ActionButton>
  );
}

interface MoveButtonProps {
  id: string;
  state: string;
  label: string;
  /** The text that the person is looking at. */
  seen?: string;
  primary?: boolean;
}

export function MoveButton({ id, state, label, seen, primary }: MoveButtonProps) {
  const done = `${id} is now ${state === "draft" ? "a draft" : state}.`;
  return (
    <ActionButton
      needs="POST constraints/:id/lifecycle"
      path={rulePath(id, "lifecycle")}
      body={{ state, seen }}
      done={done}
      primary={primary}
    >
      {label}
    </ActionButton>
  );
}
