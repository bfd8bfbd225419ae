import { useCan, useData } from "../api.ts";
import { setParams, usePlace } from "../location.ts";
import { Badge, Card, Empty, Heading, Item, Loaded, Prose, Time } from "../ui/parts.tsx";

interface Machine {
  person: string;
  machine: string;
  repository: string;
  host?: string;
  last_seen: string | null;
  quiet: boolean;
}

interface Overriding {
  id: string;
  timestamp: string;
  person: string;
  repository: string;
  constraint_id: string;
  kind: "override" | "overridden";
  reason: string;
  action?: string;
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
                <span className={`pulse ${quiet ? "warn" : last_seen ? "good" : "plain"}`}>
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

function Audit() {
  const { cursor } = usePlace().params;
  const page = useData<{ overrides: Overriding[]; next?: string }>("overrides", { cursor });
  const tools = Object.entries({ Newest: cursor && "", Older: page.data?.next }).map(
    ([label, to]) =>
      to !== undefined && (
        <button type="button" key={label} onClick={() => setParams({ cursor: to })}>
          {label}
        </button>
      ),
  );
  return (
    <Card title="Override audit" tools={tools}>
      <Loaded query={page}>
        {({ overrides }) =>
          overrides.length === 0 ? (
            <Empty icon="check" title="Nobody has overridden a rule" />
          ) : (
            <ul>
              {overrides.map(({ id, timestamp, person, repository, constraint_id, kind, reason, action }) => (
                <Item
                  key={person + id}
                  title={
                    <>
                      <Badge tone={kind === "override" ? "warn" : "plain"}>
                        {kind === "override" ? "granted" : "used"}
                      </Badge>{" "}
                      {constraint_id}: “{reason}”
                    </>
                  }
                  note={
                    <>
                      {action && <code>{action}</code>} {person} · {repository} · <Time at={timestamp} />
                    </>
                  }
                />
              ))}
            </ul>
          )
        }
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
  return (
    <>
      <Heading title="Team" lead="Who overrode what, and whose hooks have gone quiet." />
      <div className="halves">
        <div className="stack">
          {can("GET overrides") && <Audit />}
          {can("GET team/rules") && <OrganisationRules />}
        </div>
        <Machines />
      </div>
    </>
  );
}
