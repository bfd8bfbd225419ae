import { useQuery } from "@tanstack/react-query";
import type { BacktestReport } from "../../../../api/index.ts";
import { request, rulePath, SETTLED, useScope } from "../api.ts";
import { count, number } from "../format.ts";
import { Failure, Item, Time } from "../ui/parts.tsx";

const MOST_HITS = 5;

function Report({ actions, sessions, fired, fired_on_success, hits, unknown }: BacktestReport) {
  if (actions === 0) return <p className="muted">This project has no past sessions to try it on.</p>;
  return (
    <div>
      <p>
        It would have fired on <b>{number(fired)}</b> of {count(actions, "action")}, in{" "}
        {count(sessions, "past session")}.
        {fired_on_success > 0 && ` ${number(fired_on_success)} of those had succeeded.`}
      </p>
      <ul>
        {hits.slice(0, MOST_HITS).map(({ time, action }, index) => (
          <Item key={String(index)} title={<code>{action}</code>}>
            <span className="muted">
              <Time at={time} />
            </span>
          </Item>
        ))}
      </ul>
      {unknown.map(({ what, count: times }) => (
        <p key={what} className="muted">
          Couldn't know, for {count(times, "action")}: {what}
        </p>
      ))}
    </div>
  );
}

/** It reads every transcript, so it runs only when asked. A result is dropped once the rule's `text` changes. */
export function useBacktest(id: string, text: string | undefined) {
  const scope = useScope();
  const { data, error, isFetching, refetch } = useQuery({
    ...SETTLED,
    queryKey: ["backtest", id, text, scope],
    queryFn: () => request<BacktestReport>(rulePath(id, "backtest"), scope),
    enabled: false,
  });
  return {
    button: (
      <button type="button" disabled={isFetching} onClick={() => refetch()}>
        {isFetching ? "Replaying…" : "Run a backtest"}
      </button>
    ),
    result: error ? <Failure>{error.message}</Failure> : data && <Report {...data} />,
  };
}
