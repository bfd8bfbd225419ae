import type { ProjectSettings, SettingsChange } from "../../../../api/index.ts";
import { useAction, useData } from "../api.ts";
import { capital, count } from "../format.ts";
import { Field, Segments } from "../ui/controls.tsx";
import { Card, Heading, Item, Loaded } from "../ui/parts.tsx";
import { Remembered, Workers } from "./remembered.tsx";

const PACKS: Record<string, string> = {
  git: "Force pushes, and work that would be lost",
  files: "Deleting unsaved work, disks and the system",
  secrets: "Reading, writing and committing secrets",
  databases: "Dropping, flushing and resetting",
  cloud: "Infrastructure, containers and GitHub",
  integrity: "Weakened tests, bypassed git hooks and false reports of success",
  guard: "An agent can't loosen its own rules. Always on",
};

const NUMBERS = {
  thresholds: {
    R: "Times a mistake is seen before a draft",
    C: "Confirmations before a draft",
    false_positive_max: "Dismissed share that prevents a draft",
  },
  circuit_breaker: {
    critical_threshold: "Critical violations that open a circuit",
    important_threshold: "Important violations that open a circuit",
    minor_threshold: "Minor violations that open a circuit",
    window_days: "Days for which a violation counts",
  },
  lifecycle: { review_reminder_days: "Days until a review reminder" },
};

function useChange() {
  const { mutate, isPending } = useAction();
  return { isPending, change: (body: SettingsChange, done: string) => mutate({ path: "settings", body, done }) };
}

function Packs({ packs, personal_packs_file: personal }: ProjectSettings) {
  const { change } = useChange();
  return (
    <Card title="Packs">
      {personal && (
        <p className="muted">
          Your own {personal} sets these. A change applies to all your projects, and not to your teammates.
        </p>
      )}
      <ul>
        {packs.map(({ name, enabled, rules }) => (
          <Item key={name} title={capital(name)} note={`${PACKS[name] ?? ""} · ${count(rules, "rule")}`}>
            <button
              type="button"
              role="switch"
              aria-checked={enabled}
              aria-label={`The pack ${name}`}
              disabled={name === "guard"}
              onClick={() => change({ packs: { [name]: !enabled } }, `The pack ${name} is ${enabled ? "off" : "on"}.`)}
            />
          </Item>
        ))}
      </ul>
    </Card>
  );
}

function Thresholds(settings: ProjectSettings) {
  const { change, isPending } = useChange();
  const fields = Object.entries(NUMBERS).flatMap(([group, labels]) =>
    Object.entries(labels).map(([key, label]) => ({
      group,
      key,
      label,
      value: (settings[group as keyof typeof NUMBERS] as Record<string, number>)[key],
    })),
  );
  const save = (form: FormData) => {
    const body: Record<string, object> = {};
    for (const { group, key, value } of fields)
      if (Number(form.get(key)) !== value) body[group] = { ...body[group], [key]: Number(form.get(key)) };
    change(body, "The thresholds are saved.");
  };
  return (
    <Card title="Thresholds">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save(new FormData(event.currentTarget));
        }}
      >
        <div className="numbers">
          {fields.map(({ key, label, value }) => (
            <Field key={key + value} label={label}>
              <input
                type="number"
                required
                name={key}
                defaultValue={value}
                {...(key === "false_positive_max" ? { min: 0, max: 1, step: "any" } : { min: 1 })}
              />
            </Field>
          ))}
        </div>
        <button type="submit" className="primary" disabled={isPending}>
          Save thresholds
        </button>
      </form>
    </Card>
  );
}

function Levels({ levels }: ProjectSettings) {
  const { change } = useChange();
  return (
    <Card title="Enforcement levels">
      <p className="muted">
        {levels
          ? "What each level of this project's Constraint Monitor rules does."
          : "These are for Constraint Monitor rules, and this project has none. Any other rule gives its own response: deny, ask, warn or log."}
      </p>
      <ul>
        {Object.entries(levels ?? {}).map(([level, response]) => (
          <Item key={level} title={capital(level)}>
            <Segments
              label={`Rules of the level ${level}`}
              value={response}
              options={{ deny: "Block", warn: "Warn", log: "Log" }}
              onChange={(next) => change({ levels: { [level]: next } }, `The level ${level} is changed.`)}
            />
          </Item>
        ))}
      </ul>
    </Card>
  );
}

export function Settings() {
  const settings = useData<ProjectSettings>("settings");
  return (
    <>
      <Heading
        title="Settings"
        lead={`Changes apply to the very next action.${settings.data ? ` The config is ${settings.data.file}.` : ""}`}
      />
      <Loaded query={settings}>
        {(data) => (
          <div className="halves">
            <div className="stack">
              <Packs {...data} />
              <Remembered />
              <Workers />
            </div>
            <div className="stack">
              <Thresholds {...data} />
              <Levels {...data} />
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
