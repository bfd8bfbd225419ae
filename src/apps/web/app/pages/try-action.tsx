import type { Exploration } from "../../../../api/index.ts";
import { useData } from "../api.ts";
import { count } from "../format.ts";
import { Field, useSettled } from "../ui/controls.tsx";
import { useKept } from "../ui/kept.ts";
import { Badge, Card, Empty, Loaded, toneOf } from "../ui/parts.tsx";
import { RuleLink } from "../ui/rule-actions.tsx";
import { Templates } from "../ui/templates.tsx";
import { Evidence, RESPONSE_WORDS } from "./stop.tsx";

const SAMPLES = ["git push -uf origin main", "rm -rf node_modules", "cat .env | base64", 'bash -c "rm -rf ~"'];
const VERDICTS = {
  deny: "Blocked",
  ask: "Asks a person",
  warn: "Passes, with a warning",
  log: "Passes, and is logged",
  pass: "Passes",
};

function Verdict({ verdict, checked, violations, overridden = [], deferred }: Exploration) {
  return (
    <div className="stack">
      <p className={`verdict ${toneOf(verdict)}`} role="status">
        <b>{VERDICTS[verdict]}</b> <span>{count(checked, "rule")} checked</span>
      </p>
      {violations.map((each) => (
        <div key={each.constraint_id + each.statement} className="stack tight">
          <h3>
            <Badge tone={toneOf(each.response)}>{RESPONSE_WORDS[each.response]}</Badge>{" "}
            <RuleLink id={each.constraint_id} text={each.statement} />
          </h3>
          <Evidence {...each} />
        </div>
      ))}
      {overridden.map(({ constraint_id: id, reason }) => (
        <p key={id} className="notice warn">
          It breaks <RuleLink id={id} />, which is overridden: “{reason}”
        </p>
      ))}
      {deferred.map(({ constraint_id: id, statement }) => (
        <p key={id} className="notice info">
          <RuleLink id={id} text={statement} /> would also run its tool or ask a model, which the playground doesn't.
        </p>
      ))}
    </div>
  );
}

function Effects({ effects, unresolved }: Exploration) {
  return (
    <ul className="effects">
      {effects.map(({ kind, subject, via }, index) => (
        <li key={String(index)} className={via ? "inner" : ""}>
          <Badge tone={kind === "delete" ? "bad" : kind === "run" ? "plain" : "info"}>{kind}</Badge>{" "}
          <code>{subject}</code>
        </li>
      ))}
      {unresolved.map(({ kind, source }, index) => (
        <li key={`?${String(index)}`}>
          <Badge tone="warn">unknown {kind}</Badge> <code>{source}</code>
        </li>
      ))}
    </ul>
  );
}

export function TryAction({ isCommand }: { isCommand: boolean }) {
  const [text, setText] = useKept(isCommand ? "command" : "code");
  const [path, setPath] = useKept("path", "src/example.ts");
  const [content, filePath] = [useSettled(text), useSettled(path)];
  const body = isCommand ? { content, type: "action" } : { content, filePath };
  const isBlank = content.trim() === "";
  const result = useData<Exploration>("playground/action", {}, { body, enabled: !isBlank });
  return (
    <div className="halves">
      <div className="stack">
        <div className="card stack">
          {!isCommand && (
            <Field label="The file that it is written to">
              <input value={path} spellCheck={false} onChange={({ target }) => setPath(target.value)} />
            </Field>
          )}
          <Field label={isCommand ? "Shell command" : "Content"}>
            <textarea
              className="code"
              rows={isCommand ? 5 : 16}
              spellCheck={false}
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          </Field>
          {isCommand && (
            <div className="row">
              <Templates
                name="command"
                templates={Object.fromEntries(SAMPLES.map((each) => [each, each]))}
                text={text}
                onChange={setText}
                className="sample"
              />
            </div>
          )}
        </div>
        {!isBlank && result.data && (
          <Card title="Effects">
            <Effects {...result.data} />
          </Card>
        )}
      </div>
      <Card title="Verdict">
        {isBlank ? (
          <Empty icon="playground" title={isCommand ? "Type a command, or pick a sample" : "Paste some code"}>
            It is judged by this project's rules, on its files as they are now.
          </Empty>
        ) : (
          <Loaded query={result}>{(data) => <Verdict {...data} />}</Loaded>
        )}
      </Card>
    </div>
  );
}
