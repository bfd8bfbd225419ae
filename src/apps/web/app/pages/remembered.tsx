import { useState } from "react";
import type { MemoryEntry, Worker, WorkerList, WorkerRules } from "../../../../api/index.ts";
import { useData } from "../api.ts";
import { Field, FormButton } from "../ui/controls.tsx";
import { Card, Failure, Item, Loaded, Prose, Time } from "../ui/parts.tsx";
import { MoveButton, RuleLink } from "../ui/rule-actions.tsx";

/** Sends the time of the text that the form was opened on, so that the server keeps a newer one. */
function Seen({ updatedAt, text }: { updatedAt: number; text: string }) {
  const [seen, setSeen] = useState(updatedAt);
  return (
    <>
      <input type="hidden" name="seen" value={seen} />
      {seen !== updatedAt && (
        <div className="notice warn stack tight">
          <p>It has changed since you opened it, to:</p>
          <pre>{text}</pre>
          <button type="button" onClick={() => setSeen(updatedAt)}>
            Let mine replace it
          </button>
        </div>
      )}
    </>
  );
}

import { Forgotten } from "./forgotten.tsx";

function EntryForm({ entry }: { entry?: MemoryEntry }) {
  return (
    <FormButton
      needs="POST memory"
      path="memory"
      label={entry ? "Edit" : "New entry"}
      title={entry ? `Edit ${entry.key}` : "Remember an entry"}
      submit="Save"
      done="It is remembered."
      bodyOf={(fields) => ({ scope: entry?.scope, key: entry?.key, ...fields, seen: Number(fields.seen ?? 0) })}
    >
      {entry && <Seen updatedAt={entry.updated_at} text={entry.value} />}
      {!entry && (
        <>
          <Field label="Name">
            <input name="key" required placeholder="reply_style" autoComplete="off" />
          </Field>
          <Field label="Scope">
            <select name="scope">
              <option value="project">In this project</option>
              <option value="global">Everywhere</option>
            </select>
          </Field>
        </>
      )}
      <Field label="What the agent is told">
        <textarea name="value" required rows={4} defaultValue={entry?.value} placeholder="Keep replies concise" />
      </Field>
    </FormButton>
  );
}

export function Remembered() {
  return (
    <Card title="Remembered entries" tools={<EntryForm />}>
      <Loaded query={useData<MemoryEntry[]>("memory")}>
        {(entries) => (
          <ul>
            {entries.length === 0 && (
              <li className="muted">
                None yet. Entries are shown to the agent when a session starts, or when a prompt is about them.
              </li>
            )}
            {entries.map(({ scope, key, value, saved_by, updated_at }, at) => (
              <Item
                key={`${scope} ${key}`}
                title={<Prose text={value} />}
                note={
                  <>
                    {key} · {scope} · saved by {saved_by === "agent" ? "an agent" : "a person"} <Time at={updated_at} />
                  </>
                }
              >
                <EntryForm entry={entries[at]} />
                <FormButton
                  needs="POST memory/delete"
                  path="memory/delete"
                  label="Forget"
                  title={`Forget ${key}?`}
                  done="It is forgotten."
                  bodyOf={() => ({ scope, key })}
                >
                  <p>{value}</p>
                </FormButton>
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
      <Forgotten />
    </Card>
  );
}

const pathOf = ({ name }: Worker) => `workers/${encodeURIComponent(name)}`;

function describeRules({ drafts = [], outdated }: Partial<WorkerRules> & Pick<WorkerRules, "outdated">): string {
  const waiting = drafts.filter(({ state }) => state === "draft").map(({ id }) => id);
  return [
    waiting.length > 0 ? ` To approve in the inbox: ${waiting.join(", ")}.` : "",
    outdated.length > 0 ? ` These rules stay until you retire them: ${outdated.join(", ")}.` : "",
  ].join("");
}

function WorkerForm({ worker }: { worker?: Worker }) {
  return (
    <FormButton
      needs="POST workers"
      path={worker ? pathOf(worker) : "workers"}
      label={worker ? "Edit" : "New worker"}
      title={worker ? `Edit ${worker.name}` : "New worker"}
      submit="Save"
      done={(rules: WorkerRules) => `The worker is saved.${describeRules(rules)}`}
      bodyOf={(fields) => (worker ? { ...fields, seen: Number(fields.seen) } : fields)}
    >
      {worker && <Seen updatedAt={worker.updated_at} text={`${worker.description}\n${worker.constraints}`.trim()} />}
      {!worker && (
        <Field label="Name">
          <input name="name" required placeholder="reviewer" autoComplete="off" />
        </Field>
      )}
      <Field label="Description">
        <input name="description" defaultValue={worker?.description} autoComplete="off" />
      </Field>
      <Field label="Instructions">
        <textarea name="constraints" rows={6} defaultValue={worker?.constraints} placeholder="Never run git push." />
      </Field>
    </FormButton>
  );
}

export function Workers() {
  return (
    <Card title="Workers" tools={<WorkerForm />}>
      <Loaded query={useData<WorkerList & Pick<WorkerRules, "outdated">>("workers")}>
        {({ workers, problems, outdated }) => (
          <>
            {problems.map((problem) => (
              <Failure key={problem}>{problem}</Failure>
            ))}
            <ul>
              {workers.length === 0 && (
                <li className="muted">None yet. A worker is a named role, with instructions of its own.</li>
              )}
              {workers.map((worker) => (
                <Item key={worker.file} title={worker.name} note={worker.constraints || worker.description}>
                  <WorkerForm worker={worker} />
                  <FormButton
                    needs="DELETE workers/:name"
                    method="DELETE"
                    path={pathOf(worker)}
                    label="Delete"
                    title={`Delete ${worker.name}?`}
                    done={(rules: Pick<WorkerRules, "outdated">) => `The worker is deleted.${describeRules(rules)}`}
                    bodyOf={() => undefined}
                  >
                    <p>This removes {worker.file}. Any rules that came from it stay until you retire them.</p>
                  </FormButton>
                </Item>
              ))}
              {outdated.map((id) => (
                <Item key={id} title={<RuleLink id={id} />} note="Its worker is gone, but this rule stays.">
                  <MoveButton id={id} state="retired" label="Retire" />
                </Item>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Card>
  );
}
