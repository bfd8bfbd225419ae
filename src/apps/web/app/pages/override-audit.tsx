import { useState } from "react";
import type { Duration } from "../../../../core/verdict/prompt-commands.ts";
import { useData } from "../api.ts";
import { count } from "../format.ts";
import { Badge, Card, Empty, Item, Loaded, Prose, Time } from "../ui/parts.tsx";
import { useRuleNames } from "../ui/rule-names.ts";

interface AuditEntry {
  id: string;
  timestamp: string;
  person: string;
  repository: string;
  constraint_id: string;
  kind: "override" | "overridden";
  reason: string;
  duration?: Duration;
  action?: string;
  revoked?: { timestamp: string; reason: string };
}

function lengthOf(duration: Duration): string {
  if (typeof duration === "string") return { once: "one action", turn: "one turn", session: "one session" }[duration];
  if (duration % 3_600_000 === 0) return count(duration / 3_600_000, "hour");
  return duration % 60_000 === 0 ? count(duration / 60_000, "minute") : count(Math.round(duration / 1_000), "second");
}

function Entry({ entry, statement }: { entry: AuditEntry; statement: string }) {
  const { timestamp, person, repository, constraint_id: rule, kind, reason, duration, action, revoked } = entry;
  return (
    <Item
      title={
        <>
          <Badge tone={kind === "override" ? "warn" : "plain"}>{kind === "override" ? "granted" : "used"}</Badge>{" "}
          <Prose text={statement} />
        </>
      }
      note={
        <>
          <p>
            “{reason}”{duration && `, for ${lengthOf(duration)}`} {action && <code>{action}</code>}
          </p>
          <p>
            {[person, repository, statement !== rule && rule].filter(Boolean).join(" · ")} · <Time at={timestamp} />
          </p>
          {revoked && (
            <p>
              Withdrawn <Time at={revoked.timestamp} />
              {revoked.reason && `: “${revoked.reason}”`}
            </p>
          )}
        </>
      }
    />
  );
}

/** Its place in the list holds for one filter only, so give it a `key` that changes with the filter. */
export function OverrideAudit() {
  const [cursor, setCursor] = useState("");
  const nameOf = useRuleNames();
  const page = useData<{ overrides: AuditEntry[]; next?: string }>("overrides", { cursor });
  const tools = Object.entries({ Newest: cursor ? "" : undefined, Older: page.data?.next }).map(
    ([label, to]) =>
      to !== undefined && (
        <button type="button" key={label} onClick={() => setCursor(to)}>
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
              {overrides.map((entry) => (
                <Entry key={entry.person + entry.id} entry={entry} statement={nameOf(entry.constraint_id)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
