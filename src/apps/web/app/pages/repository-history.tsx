import { useQuery } from "@tanstack/react-query";
import type { RepositoryRecord } from "../../../../api/index.ts";
import { request, rulePath, SETTLED, useScope } from "../api.ts";
import { count, number } from "../format.ts";
import { Item, Loaded, Prose, Time } from "../ui/parts.tsx";

const MOST_HITS = 5;

function Commits({ commits, fired, unknown, conclusive, caveat, hits }: NonNullable<RepositoryRecord["history"]>) {
  return (
    <div>
      {commits > 0 && (
        <p>
          It would have stopped <b>{number(fired)}</b> of the last {count(commits, "merged commit")}.
          {unknown > 0 && ` ${number(unknown)} couldn't be judged.`}
          {fired > 0 && !conclusive && " A generator may have written those files, which the rule allows."}
        </p>
      )}
      {commits === 0 && !caveat && <p className="muted">Commits don't show what this rule is about.</p>}
      {caveat && <p className="muted">{caveat}</p>}
      <ul>
        {hits.slice(0, MOST_HITS).map(({ commit, subject, observed, time }) => (
          <Item
            key={commit}
            title={
              <>
                <code>{commit}</code> {subject}
              </>
            }
            note={<Prose text={observed} />}
          >
            <span className="muted">
              <Time at={time} />
            </span>
          </Item>
        ))}
      </ul>
    </div>
  );
}

function Commands({ commands, hits }: NonNullable<RepositoryRecord["prescribed"]>) {
  if (commands === 0) return null;
  return (
    <div>
      <p>
        It would stop <b>{number(hits.length)}</b> of {count(commands, "command")} in the project's instructions, tasks
        and CI.
      </p>
      <ul>
        {hits.slice(0, MOST_HITS).map(({ command, source }) => (
          <Item key={source + command} title={<code>{command}</code>} note={source} />
        ))}
      </ul>
    </div>
  );
}

/** What a rule would have stopped in the repository. It is worked out again only when the rule's `text` changes. */
export function RepositoryHistory({ id, text }: { id: string; text: string }) {
  const scope = useScope();
  const record = useQuery({
    ...SETTLED,
    queryKey: ["repository history", id, text, scope],
    queryFn: () => request<RepositoryRecord>(rulePath(id, "history"), scope),
  });
  return (
    <Loaded query={record}>
      {({ history, prescribed, objection }) => (
        <div className="stack tight">
          {objection && (
            <p className="notice warn">
              <Prose text={objection} /> Narrow it, or let it only warn.
            </p>
          )}
          {history && <Commits {...history} />}
          {prescribed && <Commands {...prescribed} />}
        </div>
      )}
    </Loaded>
  );
}
