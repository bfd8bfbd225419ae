import { useState } from "react";
import type { RuleRow } from "../../../../api/index.ts";
import { useData } from "../api.ts";
import { count } from "../format.ts";
import { linkTo, setParams, useLocation } from "../location.ts";
import { Search, Segments } from "../ui/controls.tsx";
import { Badge, Empty, Heading, Loaded, Prose } from "../ui/parts.tsx";
import { Rule } from "./rule.tsx";

const AT_ONCE = 100;
const TABS = { own: "Yours", draft: "Drafts", pack: "Built in", retired: "Retired" };
type Tab = keyof typeof TABS;

const tabOf = ({ origin, status }: RuleRow): Tab =>
  origin === "pack" ? "pack" : status === "draft" || status === "retired" ? status : "own";

function Row({ rule, href, chosen }: { rule: RuleRow; href: string; chosen: boolean }) {
  // Search results come from every tab, so each row shows its state and origin.
  const isFound = Boolean(useLocation().params.search);
  const { id, statement, tier, status, enabled, violations, value, circuit, override, problems } = rule;
  return (
    <li>
      <a href={href} aria-current={chosen} data-item>
        <span className="title">
          <Prose text={statement} />
        </span>
        <span className="muted dots">
          <span>{id}</span>
          <span>{tier}</span>
          {violations > 0 && <span>{count(violations, "violation")}</span>}
          {value && <span>value {value.value_score.toFixed(2)}</span>}
        </span>
        <span className="row">
          {problems.length > 0 && <Badge tone="bad">broken file</Badge>}
          {(status === "retiring" || (isFound && (enabled || status !== "active"))) && <Badge>{status}</Badge>}
          {isFound && rule.origin === "pack" && <Badge>built in</Badge>}
          {!enabled && <Badge>off</Badge>}
          {circuit?.state === "OPEN" && <Badge tone="bad">circuit open</Badge>}
          {override && <Badge tone="warn">overridden</Badge>}
        </span>
      </a>
    </li>
  );
}

function Browser({ rules }: { rules: RuleRow[] }) {
  const { params } = useLocation();
  const { id, search = "" } = params;
  const [most, setMost] = useState(AT_ONCE);
  const first = rules.find((rule) => rule.id === id) ?? rules.find((rule) => tabOf(rule) === "own");
  const tab = (params.tab ?? (first ? tabOf(first) : "pack")) as Tab;
  const words = search.toLowerCase().split(/\s+/);
  const found = rules
    .filter((rule) =>
      search ? words.every((word) => `${rule.id} ${rule.statement}`.toLowerCase().includes(word)) : tabOf(rule) === tab,
    )
    .sort((a, b) => b.violations - a.violations);
  const shown = id ?? found[0]?.id;
  const tabs = Object.entries(TABS).map(([key, label]) => [
    key,
    `${label} ${rules.filter((rule) => tabOf(rule) === key).length}`,
  ]);
  return (
    <>
      <div className="row filters">
        <Search label="Search all rules" value={search} onChange={(search) => setParams({ search, id: undefined })} />
        <Segments<string>
          label="Kind"
          value={search ? "" : tab}
          options={Object.fromEntries(tabs)}
          onChange={(tab) => setParams({ tab, id: undefined, search: undefined })}
        />
      </div>
      {shown === undefined ? (
        <div className="card">
          <Empty icon="rules" title={search ? "No rule matches" : "None here yet"}>
            Draft one from plain words with <code>constraints add "Always run tests before commit"</code>, or{" "}
            <a href={linkTo("playground", { tab: "rule" })}>write one in the playground</a>.
          </Empty>
        </div>
      ) : (
        <div className={`browser ${id ? "chosen" : ""}`}>
          <ul className="card rules">
            {found.slice(0, most).map((rule) => (
              <Row
                key={rule.file + rule.id}
                rule={rule}
                chosen={rule.id === shown}
                href={linkTo("constraints", { ...params, id: rule.id })}
              />
            ))}
            {found.length > most && (
              <li>
                <button type="button" className="plain" onClick={() => setMost(most + AT_ONCE)}>
                  Show more
                </button>
              </li>
            )}
          </ul>
          <div className="stack">
            <a className="back" href={linkTo("constraints", { ...params, id: undefined })}>
              ← All rules
            </a>
            <Rule key={shown} id={shown} />
          </div>
        </div>
      )}
    </>
  );
}

export function Constraints() {
  return (
    <>
      <Heading title="Rules" lead="Every rule in this project, and how often it has been broken.">
        <a className="button primary" href={linkTo("playground", { tab: "rule" })}>
          New rule
        </a>
      </Heading>
      <Loaded query={useData<RuleRow[]>("rules")}>{(rules) => <Browser rules={rules} />}</Loaded>
    </>
  );
}
