import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { CallDiff, CallSummary, ChangedFileDiff, FileSummary } from "../../../../api/index.ts";
import { shortAction } from "../../../../core/short-action.ts";
import { request, SETTLED, useScope } from "../api.ts";
import { capital, count, sessionLabel } from "../format.ts";
import { linkTo, useLocation } from "../location.ts";
import { Badge, Empty, Heading, Loaded, Time } from "../ui/parts.tsx";
import { usePaused } from "../ui/paused.ts";
import { SessionFilter } from "../ui/session-filter.tsx";
import { UndoButton } from "./undo.tsx";

const AT_ONCE = 30;
const MOST_FILES = 8;
const TONES = { created: "good", edited: "info", deleted: "bad" } as const;

function FileName({ path, change }: FileSummary) {
  return (
    <p>
      <Badge tone={TONES[change]}>{change}</Badge> <code>{path}</code>
    </p>
  );
}

function FileDiff({ diff, note, ...file }: ChangedFileDiff) {
  // One element for each run of added, removed or other lines keeps a long diff quick to draw.
  const runs = diff?.match(/^([^\n])[^\n]*(?:\n\1[^\n]*)*/gm) ?? [];
  return (
    <li className="stack tight">
      <FileName {...file} />
      {note && <p className="muted">{capital(note)}.</p>}
      {diff && (
        <pre className="diff">
          {runs.map((run, index) => {
            const Tag = run.startsWith("+") ? "ins" : run.startsWith("-") ? "del" : "span";
            return <Tag key={String(index)}>{run}</Tag>;
          })}
        </pre>
      )}
    </li>
  );
}

function Diffs({ id }: { id: string }) {
  const scope = useScope();
  const call = useQuery({
    ...SETTLED,
    queryKey: ["diff", id, scope],
    queryFn: () => request<CallDiff>(`changes/${id}`, scope),
  });
  return (
    <Loaded query={call}>
      {({ files }) => (
        <ul className="stack">
          {files.map((file) => (
            <FileDiff key={file.path} {...file} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}

function Call({ id, time, action: stored, files, omitted = 0, unfinished }: CallSummary) {
  const action = shortAction(stored, files);
  const [isOpen, setOpen] = useState(false);
  const more = (isOpen ? 0 : Math.max(files.length - MOST_FILES, 0)) + omitted;
  return (
    <article className="card stop" aria-label={action} tabIndex={-1} data-item>
      <pre>{action}</pre>
      {unfinished && (
        <p className="notice warn">The agent never reported its end, so only the files that lost content are listed.</p>
      )}
      {isOpen ? <Diffs id={id} /> : files.slice(0, MOST_FILES).map((file) => <FileName key={file.path} {...file} />)}
      {more > 0 && <p className="muted">and {count(more, "more file")}</p>}
      <footer>
        <span className="muted dots">
          <span>{id}</span>
          <span>
            <Time at={time} />
          </span>
        </span>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Hide diff" : "Show diff"}
        </button>
        <UndoButton id={id} />
      </footer>
    </article>
  );
}

function Sessions({ calls: latest }: { calls: CallSummary[] }) {
  const calls = usePaused(latest);
  if (calls.length === 0)
    return (
      <div className="card">
        <Empty icon="changes" title="No call has changed a file">
          An agent's calls appear here once they have written something, unless the config has <code>undo: false</code>.
        </Empty>
      </div>
    );
  return [...new Set(calls.map(({ session }) => session))].map((session) => (
    <section key={session ?? ""} className="stack" aria-label={session ? sessionLabel(session) : "Outside a session"}>
      <h2 className="muted">
        {session ? <a href={linkTo("changes", { session })}>{capital(sessionLabel(session))}</a> : "Outside a session"}
      </h2>
      {calls
        .filter((call) => call.session === session)
        .map((call) => (
          <Call key={call.id} {...call} />
        ))}
    </section>
  ));
}

export function Changes() {
  const { session } = useLocation().params;
  const [limit, setLimit] = useState(AT_ONCE);
  const params = { ...useScope(), session, limit: String(limit) };
  const page = useQuery({
    queryKey: ["changes", params],
    queryFn: () => request<{ calls: CallSummary[]; total: number }>("changes", params),
    placeholderData: keepPreviousData,
    // Calls are recorded outside the history, so the server sends no message about them.
    refetchInterval: 5_000,
  });
  return (
    <>
      <Heading title="Changes" lead="What each session's calls did to your files, newest first.">
        <SessionFilter />
      </Heading>
      <Loaded query={page}>
        {({ calls, total }) => (
          <div className="stack">
            <Sessions calls={calls} />
            {total > calls.length && (
              <button type="button" onClick={() => setLimit(limit + AT_ONCE)}>
                Show older calls
              </button>
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}
