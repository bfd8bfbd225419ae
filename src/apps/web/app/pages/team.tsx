import { useCan, useData, useScope } from "../api.ts";
import { Card, Heading, Item, Loaded, Prose, Time } from "../ui/parts.tsx";
import { OverrideAudit } from "./override-audit.tsx";

interface Machine {
  person: string;
  machine: string;
  repository: string;
  host?: string;
  last_seen: string | null;
  quiet: boolean;
}

interface Published {
  id: string;
  statement: string;
  text: string;
  by: string;
  published: string;
}

function Machines() {
  return (
    <Card title="Machines">
      <Loaded query={useData<Machine[]>("machines")}>
        {(machines) => (
          <ul>
            {machines.length === 0 && (
              <li className="muted">
                None has joined yet. Each runs <code>constraints team join</code>.
              </li>
            )}
            {machines.map(({ person, machine, repository, host, last_seen, quiet }) => (
              <Item
                key={[person, machine, repository, host].join()}
                title={`${person} on ${machine}`}
                note={
                  <>
                    {[repository, host].filter(Boolean).join(" · ")} ·{" "}
                    {last_seen ? <Time at={last_seen} /> : "never called"}
                  </>
                }
              >
                <span className={`status-dot ${quiet ? "warn" : last_seen ? "good" : "plain"}`}>
                  {quiet ? "Quiet" : last_seen ? "Live" : "Waiting"}
                </span>
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function OrganisationRules() {
  return (
    <Card title="Organisation rules">
      <Loaded query={useData<{ rules: Published[] }>("team/rules")}>
        {({ rules }) =>
          rules.length === 0 ? (
            <p className="muted">No admin has published one.</p>
          ) : (
            rules.map(({ id, statement, text, by, published }) => (
              <details key={id}>
                <summary>
                  <Prose text={statement} />{" "}
                  <span className="muted">
                    {by}, <Time at={published} />
                  </span>
                </summary>
                <pre>{text}</pre>
              </details>
            ))
          )
        }
      </Loaded>
    </Card>
  );
}

export function Team() {
  const can = useCan();
  const { person } = useScope();
  return (
    <>
      <Heading title="Team" lead="Who overrode what, and whose hooks are no longer called." />
      <div className="halves">
        <div className="stack">
          {can("GET overrides") && <OverrideAudit key={person} />}
          {can("GET team/rules") && <OrganisationRules />}
        </div>
        <Machines />
      </div>
    </>
  );
}
