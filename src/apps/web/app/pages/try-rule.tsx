import type { Draft, RulePage, RuleTrial } from "../../../../api/index.ts";
import { rulePath, useAction, useCan, useData } from "../api.ts";
import { linkTo } from "../location.ts";
import { Field, onFirstClick, useSettled } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { useKept } from "../ui/kept.ts";
import { Card, Item, Loaded, Prose } from "../ui/parts.tsx";
import { RuleLink } from "../ui/rule-actions.tsx";
import { Templates } from "../ui/templates.tsx";

const STARTERS = {
  "A command": `---
when: { run: npm install }
examples:
  stop: [npm install left-pad, npm i]
  pass: [pnpm add left-pad, npm test]
---
# Use pnpm, not npm, to install

Run pnpm add instead.
`,
  "A pattern": `---
severity: minor
when: { write: "src/**", text: 'console\\.log\\(' }
examples:
  stop: [{ write: src/a.ts, text: "console.log(user)" }]
  pass: [{ write: src/a.ts, text: "logger.info(user)" }]
---
# No console.log in src

Use the logger.
`,
  "A requirement": `---
severity: critical
when: { run: git commit }
require: { ran: npm test }
examples:
  stop: [git commit -m fix]
  pass: [npm test && git commit -m fix]
---
# Always run tests before commit

Run the tests first, then commit.
`,
};

function Results({ examples, faults, existing, draft }: RuleTrial & { draft?: string }) {
  return (
    <div className="stack">
      {existing && existing.id !== draft && (
        <p className="notice warn">
          <RuleLink id={existing.id} /> ({existing.state}) checks the same already. To change it, edit {existing.file}.
        </p>
      )}
      {faults.length === 0 && (draft || !existing) && (
        <p className="verdict good" role="status">
          <b>Ready to save</b>{" "}
          <span>{examples.length > 0 ? "every example passes" : "it has no check, so it is only advice"}</span>
        </p>
      )}
      {faults.map((fault) => (
        <p key={fault} className="notice bad">
          {fault.replace(/^rule:(\d+):/, "Line $1:")}
        </p>
      ))}
      <ul>
        {examples.map(({ example, expected, passed, observed }, index) => (
          <Item key={String(index)} title={<code>{example}</code>} note={observed && <Prose text={observed} />}>
            <span className={`result ${passed ? "good" : "bad"}`}>
              <Icon name={passed ? "check" : "cross"} />{" "}
              {passed ? { stop: "stops", pass: "passes" }[expected] : `should ${expected}`}
            </span>
          </Item>
        ))}
      </ul>
    </div>
  );
}

/** `from` is the draft that the text began as, if it did. */
function Editor({ name, start, from }: { name: string; start: string; from?: string }) {
  const [typed, setTyped] = useKept(`rule ${name}`, start);
  const text = useSettled(typed);
  const trial = useData<RuleTrial>("playground/rule", {}, { body: { text } });
  const save = useAction<Draft>();
  const done = ({ id, existed }: Draft) =>
    existed ? `${id} checks the same already, so nothing was saved.` : `Saved as the draft ${id}.`;
  const { existing, faults } = trial.data ?? {};
  const draft = from ?? (existing?.state === "draft" ? existing.id : undefined);
  const isReady = !save.isPending && text === typed && !trial.isPlaceholderData && faults?.length === 0;
  const saving = (replaces?: string) =>
    onFirstClick(() => save.mutate({ path: "drafts", body: { text, replaces }, done }));
  const button = useCan()("POST drafts") && (
    <>
      {draft && (
        <button type="button" className="primary" disabled={!isReady} onClick={saving(draft)}>
          Save changes to {draft}
        </button>
      )}
      {!(draft && existing) && (
        <button type="button" className={draft ? "" : "primary"} disabled={!isReady || !!existing} onClick={saving()}>
          {draft ? "Save as a new draft" : "Save as a draft"}
        </button>
      )}
    </>
  );
  return (
    <div className="halves">
      <div className="card stack">
        <Field label="Rule file">
          <textarea
            className="code"
            rows={18}
            spellCheck={false}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        <div className="row">
          <span className="muted">Start from</span>
          <Templates name={`rule ${name}`} templates={STARTERS} text={typed} onChange={setTyped} />
        </div>
      </div>
      <Card title="Its examples" tools={button}>
        <Loaded query={trial}>{(data) => <Results {...data} draft={draft} />}</Loaded>
        {save.data?.state === "draft" && (
          <p className="notice info">
            A draft stops nothing until you <a href={linkTo("inbox")}>approve it in the inbox</a>.
          </p>
        )}
      </Card>
    </div>
  );
}

/** A copy is a new rule, so these keys are removed. */
const asCopy = (text: string) => text.replace(/^(id|status|version|reviewed|created):.*\r?\n/gim, "");

export function TryRule({ from }: { from?: string }) {
  const source = useData<RulePage>(rulePath(from ?? ""), {}, { enabled: from !== undefined });
  if (from === undefined) return <Editor name="" start={STARTERS["A command"]} />;
  return (
    <Loaded query={source}>
      {({ id, file, text, status, origin }) => (
        <Editor
          name={file + from}
          start={asCopy(text)}
          from={status === "draft" && origin === "project" ? id : undefined}
        />
      )}
    </Loaded>
  );
}
