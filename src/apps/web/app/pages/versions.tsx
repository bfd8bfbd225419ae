import { diffLines } from "diff";
import { useState } from "react";
import type { RulePage } from "../../../../api/index.ts";
import { rulePath } from "../api.ts";
import { ActionButton, Select } from "../ui/controls.tsx";
import { Card } from "../ui/parts.tsx";

function Diff({ before, after }: { before: string; after: string }) {
  const parts = diffLines(before, after, { stripTrailingCr: true, timeout: 1_000 });
  if (!parts) return <p className="muted">They differ too much to compare here.</p>;
  if (parts.every(({ added, removed }) => !added && !removed)) return <p className="muted">The text is the same.</p>;
  return (
    <pre className="diff">
      {parts.map(({ value, added, removed }, index) => {
        const Tag = added ? "ins" : removed ? "del" : "span";
        return <Tag key={String(index)}>{value.replace(/^(?=.)/gm, added ? "+ " : removed ? "− " : "  ")}</Tag>;
      })}
    </pre>
  );
}

export function Versions({ id, version, versions, text }: RulePage) {
  const [picked, setPicked] = useState<string>();
  const old =
    versions.find((each) => each.version === picked) ??
    versions.findLast((each) => each.text !== text) ??
    versions.at(-1);
  const saving = { needs: "POST constraints/:id/version", path: rulePath(id, "version") };
  return (
    <Card
      title={`Version ${version}`}
      tools={
        <ActionButton {...saving} done="A new version is saved.">
          Save a new version
        </ActionButton>
      }
    >
      {old ? (
        <div className="stack">
          <div className="row">
            <Select
              label="Earlier version"
              value={old.version}
              options={Object.fromEntries(versions.map((each) => [each.version, `Changes since ${each.version}`]))}
              onChange={setPicked}
            />
            {old.text !== text && (
              <ActionButton
                {...saving}
                body={{ restore: old.version }}
                done={`The text of ${old.version} is back, as a new version.`}
              >
                Restore {old.version}
              </ActionButton>
            )}
          </div>
          <Diff before={old.text} after={text} />
        </div>
      ) : (
        <p className="muted">No earlier version is saved. Save one, and later edits will show here as a diff.</p>
      )}
    </Card>
  );
}
