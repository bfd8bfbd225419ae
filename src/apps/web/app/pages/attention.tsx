import type { Overview } from "../../../../api/index.ts";
import { describeProblem } from "../../../../core/rule/constraint.ts";
import { rulePath } from "../api.ts";
import { count } from "../format.ts";
import { linkTo } from "../location.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Badge, Empty, Item, Prose, Time, type Tone } from "../ui/parts.tsx";
import { ResetButton, RuleLink, WithdrawButton } from "../ui/rule-actions.tsx";
import { useRuleNames } from "../ui/rule-names.ts";

const MOST_REVIEWS = 8;

const HOOK_LABELS: Record<Overview["hosts"][number]["state"], [Tone, string]> = {
  live: ["good", "Live"],
  quiet: ["plain", "Quiet"],
  "never called": ["warn", "Never called"],
  partial: ["warn", "Partly on"],
  off: ["bad", "Off"],
  failing: ["bad", "Failing"],
  "not installed": ["warn", "Not installed"],
};

export function Hooks({ hosts }: Overview) {
  const isOff = hosts.every(({ state }) => state === "not installed");
  return (
    <>
      <ul className="hooks">
        {hosts.map((host) => {
          const [tone, word] = HOOK_LABELS[host.state];
          const note = (
            <>
              {host.obstacle && <Prose text={`${host.obstacle} `} />}
              {host.last_called && (
                <>
                  Called <Time at={host.last_called} />
                </>
              )}
              {host.state === "never called" && "Start a new session here"}
            </>
          );
          return (
            <Item key={host.host} title={host.title} note={note}>
              <span className={`status-dot ${tone}`}>{word}</span>
            </Item>
          );
        })}
      </ul>
      {isOff && (
        <p className="notice warn">
          No agent has the hook, so nothing is enforced here. Run <code>constraints init</code>.
        </p>
      )}
    </>
  );
}

export function Attention({ circuits, reviews, overrides, problems, rules }: Overview) {
  const nameOf = useRuleNames();
  const open = circuits.filter(({ state }) => state !== "CLOSED");
  if (open.length + reviews.length + overrides.length + problems.length + rules.drafts === 0)
    return (
      <Empty icon="check" title="Nothing is waiting">
        No circuit is open and no review is due.
      </Empty>
    );
  return (
    <ul>
      {problems.map(describeProblem).map((problem) => (
        <Item
          key={problem}
          title={
            <>
              <Badge tone="bad">broken file</Badge> {problem}
            </>
          }
        />
      ))}
      {open.map(({ constraint_id: id, statement, state, threshold }) => (
        <Item
          key={id}
          title={
            <>
              <Badge tone={state === "OPEN" ? "bad" : "warn"}>circuit {state.toLowerCase()}</Badge>{" "}
              <RuleLink id={id} text={statement} />
            </>
          }
          note={
            state === "OPEN"
              ? `After ${count(threshold, "violation")}, you are asked before each action that it covers.`
              : "One compliant action closes it."
          }
        >
          <ResetButton id={id} />
        </Item>
      ))}
      {overrides.map(({ constraint_id: id, reason, expires }) => (
        <Item
          key={id + expires}
          title={
            <>
              <Badge tone="warn">overridden</Badge> <RuleLink id={id} text={nameOf(id)} />
            </>
          }
          note={
            <>
              “{reason}” · ends <Time at={expires} /> at the latest
            </>
          }
        >
          <WithdrawButton id={id} />
        </Item>
      ))}
      {reviews
        .toSorted((a, b) => a.due_in_days - b.due_in_days)
        .slice(0, MOST_REVIEWS)
        .map(({ constraint_id: id, statement, state, due_in_days: days }) => (
          <Item
            key={id}
            title={
              <>
                <Badge tone="info">review due</Badge> <RuleLink id={id} text={statement} />
              </>
            }
            note={days >= 0 ? `Due in ${count(days, "day")}.` : `${count(-days, "day")} overdue. It stays in force.`}
          >
            <ActionButton
              needs="POST constraints/:id/lifecycle"
              path={rulePath(id, "lifecycle")}
              body={{ state, reviewed: true }}
              done={`${id} is marked as reviewed.`}
            >
              Mark as reviewed
            </ActionButton>
          </Item>
        ))}
      {reviews.length > MOST_REVIEWS && <Item title={`And ${count(reviews.length - MOST_REVIEWS, "more review")}.`} />}
      {rules.drafts > 0 && (
        <Item
          title={
            <>
              <Badge>draft</Badge> <a href={linkTo("inbox")}>{count(rules.drafts, "draft")} to approve</a>
            </>
          }
        />
      )}
    </ul>
  );
}
