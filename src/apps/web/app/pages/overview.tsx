import { lazy, Suspense } from "react";
import type { Overview as State } from "../../../../api/index.ts";
import type { DayScore } from "../../../../core/rule/compliance.ts";
import type { Trends } from "../../../../features/insights/types.ts";
import { useCan, useData } from "../api.ts";
import { count, number } from "../format.ts";
import { linkTo, setParams, useLocation } from "../location.ts";
import { Segments } from "../ui/controls.tsx";
import { Badge, Card, Empty, Failure, Heading, Loaded, Prose, toneOf } from "../ui/parts.tsx";
import { useRuleNames } from "../ui/rule-names.ts";
import { Attention, Hooks } from "./attention.tsx";

const Chart = lazy(() =>
  import("./chart.tsx").catch(() => ({
    default: () => <Failure>The chart can't be loaded. Reload the page.</Failure>,
  })),
);

function Score({ score }: { score: DayScore }) {
  const { compliance_score, active_violations: violations, rules_broken: broken, rules_enabled, risk_level } = score;
  const value = Math.round(compliance_score * 10);
  return (
    <div className="score">
      <div className={`ring ${value < 70 ? "bad" : value < 90 ? "warn" : "good"}`}>
        <svg viewBox="0 0 36 36" aria-hidden="true">
          <circle cx="18" cy="18" r="16" />
          <circle cx="18" cy="18" r="16" pathLength={100} strokeDasharray={`${value} 100`} />
        </svg>
        <strong>{value}%</strong>
      </div>
      <div className="stack tight">
        <div className="row">
          <span className="title">{count(violations, "violation")} in the last 24 hours</span>
          <Badge tone={toneOf(risk_level)}>{risk_level} risk</Badge>
        </div>
        <p className="formula">
          100 − 40 × <b>{broken}</b>/<b>{Math.max(1, broken, rules_enabled)}</b> − min(20, 2 ×{" "}
          <b>{number(violations - broken)}</b>) = {value}
        </p>
        <p className="muted">
          Up to 40 off for the share of rules broken, and up to 20 for repeats. A built-in rule counts only once it is
          broken.
        </p>
      </div>
    </div>
  );
}

function Ranking({ rules }: Trends) {
  const nameOf = useRuleNames();
  if (rules.length === 0) return <Empty icon="rules" title="No rule was broken" />;
  return (
    <ol className="ranking">
      {rules.slice(0, 7).map(({ constraint_id: rule, count }) => (
        <li key={rule}>
          <a href={linkTo("feed", { rule })} data-item>
            <span title={rule}>
              <Prose text={nameOf(rule)} />
            </span>
            <b>{number(count)}</b>
            <i style={{ width: `${(100 * count) / (rules[0]?.count ?? 1)}%` }} />
          </a>
        </li>
      ))}
    </ol>
  );
}

function Charts() {
  const { range = "30d", by = "severity" } = useLocation().params;
  const trends = useData<Trends>("trends", { days: range.slice(0, -1) });
  const nameOf = useRuleNames();
  const ranges = { "1d": "24h", "7d": "7d", "30d": "30d", "90d": "90d" };
  const tools = (
    <>
      <Segments<string>
        label="Group by"
        value={by}
        options={{ severity: "Severity", rule: "Rule" }}
        onChange={(by) => setParams({ by })}
      />
      <Segments<string> label="Period" value={range} options={ranges} onChange={(range) => setParams({ range })} />
    </>
  );
  return (
    <>
      <Card title="Violations" tools={tools}>
        <Loaded query={trends}>
          {(data) =>
            data.rules.length === 0 ? (
              <Empty icon="overview" title="Nothing was stopped in this period">
                To see what would be stopped, <a href={linkTo("playground")}>try a command in the playground</a>.
              </Empty>
            ) : (
              <Suspense fallback={<div className="chart" />}>
                <Chart trends={data} by={by} nameOf={nameOf} />
              </Suspense>
            )
          }
        </Loaded>
      </Card>
      <Card title="Most broken">{trends.data && <Ranking {...trends.data} />}</Card>
    </>
  );
}

export function Overview() {
  const isOneProject = useCan()("GET overview");
  const state = useData<State>("overview", {}, { enabled: isOneProject });
  // A long list of agents would stretch the score's card beside it.
  const width = isOneProject && (state.data?.hosts.length ?? 0) < 3 ? "" : "wide";
  return (
    <>
      <Heading title="Overview" lead="What your rules have been doing." />
      <div className="columns">
        <div className={width}>
          <Card title="Compliance">
            <Loaded query={useData<DayScore>("score")}>{(score) => <Score score={score} />}</Loaded>
          </Card>
        </div>
        {isOneProject && (
          <div className={width}>
            <Card title="Hooks">{state.data && <Hooks {...state.data} />}</Card>
          </div>
        )}
        <Charts />
        {isOneProject && (
          <div className="wide">
            <Card title="Needs your attention">
              <Loaded query={state}>{(data) => <Attention {...data} />}</Loaded>
            </Card>
          </div>
        )}
      </div>
    </>
  );
}
