import type { RulePage } from "../../../../api/index.ts";
import { rulePath, useData } from "../api.ts";
import { capital, count, percent } from "../format.ts";
import { linkTo, setParams } from "../location.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Badge, Card, Item, Loaded, Prose, Time } from "../ui/parts.tsx";
import { MoveButton, OverrideButton, ResetButton, WithdrawButton } from "../ui/rule-actions.tsx";
import { useBacktest } from "./backtest.tsx";
import { RepositoryHistory } from "./repository-history.tsx";
import { Versions } from "./versions.tsx";

const MOVES = { active: "Activate", retiring: "Only warn", retired: "Retire", draft: "Back to draft" };
const PARTS = {
  prevention_rate: ["Prevented", "× 0.4"],
  false_positive_rate: ["Let through", "the rest × 0.3"],
  usage: ["Usage, of 20 times", "× 0.2"],
  severity: ["Severity", "× 0.1"],
};

function Summary({ rule }: { rule: RulePage }) {
  const { id, status, enabled, circuit, override, violations, last_violated } = rule;
  const isEnforced = enabled && (status === "active" || status === "retiring");
  return (
    // A rule that changes state moves to another list, and must stay in view.
    <section className="card stack" aria-label="The rule" onClickCapture={() => setParams({ id, tab: undefined })}>
      <h2 className="large">
        <Prose text={rule.statement} />
      </h2>
      <div className="row">
        <Badge>{enabled ? status : "off"}</Badge>
        <Badge>{rule.severity}</Badge>
        <Badge tone="plain">{rule.response}</Badge>
        <Badge>{rule.tier}</Badge>
        {circuit && (
          <Badge tone={circuit.state === "CLOSED" ? "plain" : "bad"}>
            circuit {circuit.state.toLowerCase()}, {circuit.count} of {circuit.threshold}
          </Badge>
        )}
      </div>
      {rule.advice && (
        <p>
          <Prose text={rule.advice} />
        </p>
      )}
      <p className="muted dots">
        <span>{rule.origin === "pack" ? `${id}, in the pack ${rule.pack}` : rule.file}</span>
        {last_violated && (
          <a href={linkTo("feed", { rule: id })}>
            {count(violations, "violation")}, the latest <Time at={last_violated} />
          </a>
        )}
      </p>
      {rule.problems.length > 0 && (
        <p className="notice bad">
          Its file is broken, so {isEnforced ? "its last good text is enforced" : "it enforces nothing"}. Fix the file,
          or restore a version.
        </p>
      )}
      {rule.not_runnable && <p className="notice warn">{rule.not_runnable}</p>}
      {override && (
        <p className="notice warn">
          Overridden: “{override.reason}”. It ends <Time at={override.expires} /> at the latest.
        </p>
      )}
      <div className="row">
        {isEnforced && rule.tier !== "unverified" && <OverrideButton id={id} />}
        {override && <WithdrawButton id={id} />}
        {circuit && <ResetButton id={id} />}
        {rule.moves.map((state) => (
          <MoveButton
            key={state}
            id={id}
            state={state}
            label={MOVES[state]}
            seen={rule.text}
            primary={state === "active"}
          />
        ))}
        {rule.switchable && (rule.moves.length === 0 || !enabled) && (
          <ActionButton
            needs="POST constraints/:id/toggle"
            path={rulePath(id, "toggle")}
            body={{ enabled: !enabled }}
            done={`${id} is switched ${enabled ? "off" : "on"}.`}
          >
            Switch {enabled ? "off" : "on"}
          </ActionButton>
        )}
      </div>
    </section>
  );
}

function Value({ value_score, quality, components, contributions, recommendation }: NonNullable<RulePage["value"]>) {
  return (
    <Card
      title="Value score"
      tools={
        <b>
          {value_score.toFixed(2)} · {quality}
        </b>
      }
    >
      <dl className="parts">
        {(Object.keys(PARTS) as (keyof typeof PARTS)[]).map((key) => (
          <div key={key}>
            <dt>{PARTS[key][0]}</dt>
            <dd>
              <b>{percent(components[key])}</b>
              <span className="muted">
                {PARTS[key][1]} = {contributions[key].toFixed(2)}
              </span>
            </dd>
          </div>
        ))}
      </dl>
      {recommendation !== "keep" && <p className="notice warn">{capital(recommendation)}.</p>}
    </Card>
  );
}

function Backtest({ id, text }: RulePage) {
  const { button, result } = useBacktest(id, text);
  return (
    <Card title="Backtest" tools={button}>
      {result ?? <p className="muted">See what it would have done in this project's past sessions.</p>}
    </Card>
  );
}

export function Rule({ id }: { id: string }) {
  return (
    <Loaded query={useData<RulePage>(rulePath(id))}>
      {(rule) => (
        <>
          <Summary rule={rule} />
          {rule.value && <Value {...rule.value} />}
          <Card
            title="Definition"
            tools={<a href={linkTo("playground", { tab: "rule", from: id })}>Copy to the playground</a>}
          >
            <pre>{rule.text}</pre>
          </Card>
          {rule.status === "draft" && rule.tier !== "unverified" && (
            <Card title="In this repository's history">
              <RepositoryHistory id={id} text={rule.text} />
            </Card>
          )}
          {rule.tier !== "unverified" && <Backtest {...rule} />}
          {rule.version && <Versions {...rule} />}
          {rule.changes.length > 0 && (
            <Card title="Decisions">
              <ul>
                {rule.changes.map(({ timestamp, what, by, reason }) => (
                  <Item
                    key={timestamp + what}
                    title={what}
                    note={
                      <>
                        {by}, <Time at={timestamp} />
                        {reason && `: “${reason}”`}
                      </>
                    }
                  />
                ))}
              </ul>
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
