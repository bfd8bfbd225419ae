import { rulePath, useCan } from "../api.ts";
import { linkTo } from "../location.ts";
import { Act, Ask, Field } from "./controls.tsx";
import { Prose } from "./parts.tsx";

/** Plain text where there is no one project's rule to show. */
export function RuleLink({ id, text = id }: { id: string; text?: string }) {
  const words = <Prose text={text} />;
  return useCan()("GET rules") ? <a href={linkTo("constraints", { id })}>{words}</a> : words;
}

export function OverrideButton({ id }: { id: string }) {
  return (
    <Ask
      needs="POST constraints/:id/override"
      label="Override"
      title={`Override ${id}`}
      path={rulePath(id, "override")}
      done={`${id} is overridden.`}
    >
      <p className="muted">Actions that break it will go through. Your reason is kept for the audit trail.</p>
      <Field label="Reason">
        <input name="reason" required maxLength={500} placeholder="Emergency hotfix" autoComplete="off" />
      </Field>
      <Field label="For">
        <select name="duration">
          <option value="once">One action</option>
          <option value="session">The agent session that it last stopped</option>
          <option value="30m">30 minutes</option>
          <option value="4h">4 hours</option>
          <option value="24h">24 hours</option>
        </select>
      </Field>
    </Ask>
  );
}

export function ResetButton({ id }: { id: string }) {
  return (
    <Act needs="POST constraints/:id/reset" path={rulePath(id, "reset")} done={`The circuit of ${id} is closed.`}>
      Reset circuit
    </Act>
  );
}

interface Moving {
  id: string;
  state: string;
  label: string;
  /** The text that the person is looking at. */
  seen?: string;
  primary?: boolean;
}

export function MoveButton({ id, state, label, seen, primary }: Moving) {
  const done = `${id} is now ${state === "draft" ? "a draft" : state}.`;
  return (
    <Act
      needs="POST constraints/:id/lifecycle"
      path={rulePath(id, "lifecycle")}
      body={{ state, seen }}
      done={done}
      primary={primary}
    >
      {label}
    </Act>
  );
}
