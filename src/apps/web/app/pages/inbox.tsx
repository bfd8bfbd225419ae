import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ConstraintSummary, Observation, RulePage } from "../../../../api/index.ts";
import { describeProblem, type Problem } from "../../../../core/rule/constraint.ts";
import { request, rulePath, useData, useScope } from "../api.ts";
import { linkTo, setParams, useLocation } from "../location.ts";
import { Segments } from "../ui/controls.tsx";
import { Badge, Empty, Failure, Heading, Loaded } from "../ui/parts.tsx";
import { MoveButton, RuleLink } from "../ui/rule-actions.tsx";
import { useBacktest } from "./backtest.tsx";
import { Dismissed } from "./dismissed.tsx";
import { ObservationCard } from "./observation.tsx";
import { RepositoryHistory } from "./repository-history.tsx";

interface Waiting {
  drafts: ConstraintSummary[];
  observations: Observation[];
  waiting: number;
  problems: Problem[];
}

const AT_ONCE = 5;

export function InboxCount() {
  const scope = useScope();
  const { data } = useQuery({
    queryKey: ["waiting", scope],
    queryFn: async () => (await request<Waiting>("inbox", scope)).waiting,
    meta: { isCostly: true },
  });
  return data ? <Badge tone="info">{data}</Badge> : null;
}

function DraftCard({ id, statement, severity, response, tier }: ConstraintSummary) {
  const rule = useData<RulePage>(rulePath(id));
  const backtest = useBacktest(id, rule.data?.text);
  return (
    <article className="card stack" aria-label={statement} tabIndex={-1} data-item>
      <div className="stack tight">
        <h3 className="large">
          <RuleLink id={id} text={statement} />
        </h3>
        <div className="row">
          <Badge>{severity}</Badge>
          <Badge tone="plain">{response}</Badge>
          <Badge>{tier}</Badge>
          <span className="muted">{id}</span>
        </div>
      </div>
      <Loaded query={rule}>
        {({ text }) => (
          <>
            <pre>{text}</pre>
            {tier === "unverified" && (
              <p className="notice warn">It has no check, so it would stop nothing: it is only shown to the agent.</p>
            )}
            {tier !== "unverified" && <RepositoryHistory id={id} text={text} />}
            {backtest.result}
            <div className="row">
              <MoveButton id={id} state="active" label="Approve" seen={text} primary />
              <MoveButton id={id} state="retired" label="Reject" />
              {tier !== "unverified" && backtest.button}
            </div>
          </>
        )}
      </Loaded>
    </article>
  );
}

function Lists({ drafts, observations, waiting, problems }: Waiting) {
  const [most, setMost] = useState(AT_ONCE);
  return (
    <div className="stack">
      {problems.map(describeProblem).map((problem) => (
        <Failure key={problem}>{problem}</Failure>
      ))}
      {waiting === 0 && (
        <div className="card">
          <Empty icon="inbox" title="Nothing to review">
            Mistakes that recur appear here. To look through past sessions, run <code>constraints learn</code>, or{" "}
            <a href={linkTo("playground", { tab: "rule" })}>write a rule yourself</a>.
          </Empty>
        </div>
      )}
      {drafts.length > 0 && <h2 className="muted">Drafts to approve</h2>}
      {drafts.slice(0, most).map((draft) => (
        <DraftCard key={draft.file} {...draft} />
      ))}
      {observations.length > 0 && <h2 className="muted">Were these mistakes?</h2>}
      {observations.slice(0, most).map((observation) => (
        <ObservationCard key={observation.id} {...observation} />
      ))}
      {Math.max(drafts.length, observations.length) > most && (
        <button type="button" onClick={() => setMost(most + 4 * AT_ONCE)}>
          Show more
        </button>
      )}
    </div>
  );
}

export function Inbox() {
  const { tab = "waiting" } = useLocation().params;
  const waiting = useData<Waiting>("inbox");
  return (
    <>
      <Heading title="Inbox" lead="Nothing becomes a rule until you say so.">
        <Segments<string>
          label="What to show"
          value={tab}
          options={{ waiting: "Waiting", dismissed: "Dismissed" }}
          onChange={(tab) => setParams({ tab })}
        />
      </Heading>
      {tab === "dismissed" ? <Dismissed /> : <Loaded query={waiting}>{(data) => <Lists {...data} />}</Loaded>}
    </>
  );
}
