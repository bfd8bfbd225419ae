import type { MemoryEntry } from "../../../../api/index.ts";
import { useData } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Item, Prose, Time } from "../ui/parts.tsx";

export function Forgotten() {
  const entries = useData<MemoryEntry[]>("memory/forgotten").data ?? [];
  if (entries.length === 0) return null;
  return (
    <details>
      <summary className="muted">Forgotten ({entries.length})</summary>
      <ul>
        {entries.map(({ scope, key, value, saved_by, updated_at }) => (
          <Item
            key={`${scope} ${key}`}
            title={<Prose text={value} />}
            note={
              <>
                {key} · {scope} · forgotten by {saved_by === "agent" ? "an agent" : "a person"} <Time at={updated_at} />
              </>
            }
          >
            <ActionButton
              needs="POST memory/restore"
              path="memory/restore"
              body={{ scope, key }}
              done="It is remembered again."
            >
              Restore
            </ActionButton>
          </Item>
        ))}
      </ul>
    </details>
  );
}
