import { useState } from "react";
import type { Generated, Observation, Revised } from "../../../../api/index.ts";
import { useAction } from "../api.ts";
import { count } from "../format.ts";
import { ActionButton, onFirstClick } from "../ui/controls.tsx";
import { Badge, Facts, Item, Prose, Time } from "../ui/parts.tsx";

const FIRST = 3;

function describeDraft({ id, state, existed, warnings }: Generated): string {
  if (!existed) return [`${id} is drafted from it, and waits for your approval.`, ...warnings].join(" ");
  return describeCover({ id, state });
}

function describeCover({ id, state }: Observation["constraints"][number]): string {
  if (state === "draft") return `The draft ${id} covers it already, and waits for your approval.`;
  return `${id} covers it already${state === "active" ? "" : `, but is ${state}`}. Nothing new was drafted.`;
}

function Occurrence({ action, error, said, fix, subject, source, time }: Observation["occurrences"][number]) {
  const code = (text?: string) => text && <code>{text}</code>;
  return (
    <Facts
      facts={{
        Action: code(action),
        Error: error,
        Said: said && `“${said}”`,
        Fix: code(fix),
        Note: !action && !said && subject,
        Seen: (
          <span className="muted">
            <Time at={time} />, {source}
          </span>
        ),
      }}
    />
  );
}

export function ObservationCard({ id, pattern, r, c, d, eligible, missing, muted, occurrences }: Observation) {
  const [isWhole, setWhole] = useState(false);
  const { mutate, isPending } = useAction<Revised>();
  const path = `observations/${encodeURIComponent(id)}`;
  const voting = (verb: "confirm" | "dismiss", label: string, body: object, primary = false) => {
    const done = ({ draft, constraints: [rule] }: Revised) => {
      if (draft) return describeDraft(draft);
      return verb === "dismiss" ? "Dismissed." : `Confirmed. ${rule ? describeCover(rule) : ""}`;
    };
    return (
      <button
        type="button"
        className={primary ? "primary" : ""}
        disabled={isPending}
        onClick={onFirstClick(() => mutate({ path: `${path}/${verb}`, body, done }))}
      >
        {label}
      </button>
    );
  };
  return (
    <article className="card stack tight" aria-label={pattern} tabIndex={-1} data-item>
      <h3 className="large">
        <Prose text={pattern} />
      </h3>
      <div className="row">
        {muted && <Badge>muted</Badge>}
        <Badge tone="info">R {r} · seen</Badge>
        <Badge tone={c > 0 ? "good" : "plain"}>C {c} · confirmed</Badge>
        <Badge tone={d > 0 ? "warn" : "plain"}>D {d} · dismissed</Badge>
        <span className="muted">
          {eligible ? "Eligible to become a rule" : `To become a rule: ${missing.join("; ")}`}
        </span>
      </div>
      <ul>
        {occurrences.slice(0, isWhole ? undefined : FIRST).map((each) => (
          <Item key={each.id} title={<Occurrence {...each} />}>
            {each.verdict && <Badge tone={each.verdict === "confirmed" ? "good" : "warn"}>{each.verdict}</Badge>}
            {each.verdict !== "confirmed" && voting("confirm", "Confirm", { occurrences: [each.id] })}
            {each.verdict !== "dismissed" && voting("dismiss", "Dismiss", { occurrences: [each.id] })}
          </Item>
        ))}
      </ul>
      <div className="row">
        {eligible && (
          <ActionButton needs="POST observations/:id/generate" path={`${path}/generate`} done={describeDraft} primary>
            Draft a rule
          </ActionButton>
        )}
        {occurrences.some(({ verdict }) => !verdict) && (
          <>
            {voting("confirm", "Confirm all", { all: true }, !eligible)}
            {voting("dismiss", "Dismiss all", { all: true })}
          </>
        )}
        <ActionButton
          needs="POST observations/:id/mute"
          path={`${path}/mute`}
          body={{ muted: !muted }}
          done={muted ? "You will be asked about it again." : "You won't be asked again. It is listed under Dismissed."}
        >
          {muted ? "Ask again" : "Never ask again"}
        </ActionButton>
        {!isWhole && occurrences.length > FIRST && (
          <button type="button" className="plain" onClick={() => setWhole(true)}>
            Show {count(occurrences.length - FIRST, "more occurrence")}
          </button>
        )}
      </div>
    </article>
  );
}
