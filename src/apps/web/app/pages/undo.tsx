import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Undone } from "../../../../api/index.ts";
import { undoLines } from "../../../../features/changes/undo/text.ts";
import { request, SETTLED, useScope } from "../api.ts";
import { FormButton } from "../ui/controls.tsx";
import { Loaded } from "../ui/parts.tsx";

const MOST_LINES = 10;

/** The command line's own words, without its advice on what to type. */
const describe = (result: Undone) =>
  undoLines({ ...result, id: undefined }, MOST_LINES)
    .join("\n")
    .replace(/\. To \w+ it anyway, add --force$/gm, "");

function Preview({ path }: { path: string }) {
  const scope = useScope();
  const [force, setForce] = useState(false);
  const plan = useQuery({
    ...SETTLED,
    queryKey: [path, force, scope],
    queryFn: () => request<Undone>(path, scope, { body: { dryRun: true, force } }),
  });
  return (
    <>
      <Loaded query={plan}>{(result) => <pre>{describe(result)}</pre>}</Loaded>
      {(force || plan.data?.skipped.some(({ reason }) => reason.endsWith("--force"))) && (
        <label className="row">
          <input type="checkbox" name="force" checked={force} onChange={({ target }) => setForce(target.checked)} />
          Replace those files anyway
        </label>
      )}
      <p className="muted">The undo is listed as a call too, so you can undo it.</p>
    </>
  );
}

export function UndoButton({ id }: { id: string }) {
  const path = `changes/${id}/undo`;
  return (
    <FormButton
      needs="POST changes/:call/undo"
      path={path}
      label="Undo"
      title={`Undo ${id}?`}
      done={describe}
      bodyOf={({ force }) => ({ force: force !== undefined })}
    >
      <Preview path={path} />
    </FormButton>
  );
}
