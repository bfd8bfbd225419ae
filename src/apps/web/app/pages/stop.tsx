import { memo } from "react";
import { shortAction } from "../../../../core/short-action.ts";
import type { Violation } from "../../../../core/verdict/violation.ts";
import { marked } from "../../../../features/insights/marks.ts";
import type { NextAction, Stop } from "../../../../features/insights/types.ts";
import { sessionLabel } from "../format.ts";
import { setParams } from "../location.ts";
import { Icon } from "../ui/icon.tsx";
import { Badge, Facts, Prose, Time, type Tone, toneOf } from "../ui/parts.tsx";
import { OverrideButton, RuleLink } from "../ui/rule-actions.tsx";

export const RESPONSE_WORDS = { deny: "Blocked", ask: "Asked", warn: "Warned", log: "Logged" };
/** An agent that asks over MCP hasn't tried anything yet. */
const ADVICE_WORDS = { deny: "Would block", ask: "Would ask", warn: "Would warn", log: "Would log" };

const NEXT_ACTION_LABELS: Record<NextAction["outcome"], [Tone, string]> = {
  approved: ["plain", "A person approved it"],
  overridden: ["plain", "A person overrode the rule"],
  corrected: ["good", "The agent corrected it"],
  "moved on": ["plain", "The agent went on"],
  retried: ["bad", "The agent broke it again"],
  "stopped again": ["bad", "Another rule stopped the agent"],
  "ended its turn": ["plain", "The agent ended its turn"],
};

export function Evidence({ evidence, message, statement, suggestion, unmet }: Violation) {
  const advice = suggestion ?? (message === statement ? "" : message);
  const prose = (text?: string | false) => text && <Prose text={text} />;
  return (
    <Facts
      facts={{ Found: prose(evidence.observed), Needed: prose(unmet && evidence.expected), Advice: prose(advice) }}
    />
  );
}

function Next({ outcome, action, reason }: NextAction) {
  const [tone, words] = NEXT_ACTION_LABELS[outcome];
  return (
    <p className={`next ${tone}`}>
      <Icon name="next" />
      <span>
        <b>{words}</b> {action && <code>{action}</code>} {reason && `“${reason}”`}
      </span>
    </p>
  );
}

export const StopCard = memo(({ stop, project }: { stop: Stop; project?: string }) => {
  const { constraint_id: id, statement, severity, response, offence, session, next } = stop;
  const action = stop.action && shortAction(stop.action, [{ path: offence?.target }]);
  const isRule = !stop.doubt;
  return (
    <article className={`card stop ${toneOf(response)}`} aria-label={statement} tabIndex={-1} data-item>
      <header>
        <h2>
          <Badge tone={toneOf(response)}>{(stop.host === "mcp" ? ADVICE_WORDS : RESPONSE_WORDS)[response]}</Badge>{" "}
          {isRule ? <RuleLink id={id} text={statement} /> : statement}
        </h2>
        <span className="muted">
          <Time at={stop.timestamp} />
        </span>
      </header>
      {action && (
        <pre>{marked(action, offence).map(({ text, marked }) => (marked ? <mark key="mark">{text}</mark> : text))}</pre>
      )}
      <Evidence {...stop} />
      {next && <Next {...next} />}
      <footer>
        <span className="muted dots">
          <button type="button" className="link" title="Show only this rule" onClick={() => setParams({ rule: id })}>
            {id}
          </button>
          {[severity, project, stop.person, stop.host, stop.agent].map(
            (word, at) => word && <span key={String(at)}>{word}</span>,
          )}
          {session && (
            <button
              type="button"
              className="link"
              title="Show only this session"
              onClick={() => setParams({ session })}
            >
              {sessionLabel(session)}
            </button>
          )}
        </span>
        {isRule && (response === "deny" || response === "ask") && <OverrideButton id={id} stop={stop} />}
      </footer>
    </article>
  );
});
