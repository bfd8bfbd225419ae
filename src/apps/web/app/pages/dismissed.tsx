import type { Observation, RuleRow } from "../../../../api/index.ts";
import { useData } from "../api.ts";
import { Card, Empty, Item, Loaded } from "../ui/parts.tsx";
import { MoveButton, RuleLink } from "../ui/rule-actions.tsx";
import { ObservationCard } from "./observation.tsx";

/** What a person has turned down, each with the button that reverses it. */
export function Dismissed() {
  const retired = useData<RuleRow[]>("rules").data?.filter(({ status }) => status === "retired");
  return (
    <Loaded query={useData<Observation[]>("inbox/dismissed")}>
      {(observations) => (
        <div className="stack">
          {observations.length === 0 && retired?.length === 0 && (
            <div className="card">
              <Empty icon="inbox" title="Nothing was dismissed">
                Mistakes that you dismiss and drafts that you reject are listed here.
              </Empty>
            </div>
          )}
          {observations.map((observation) => (
            <ObservationCard key={observation.id} {...observation} />
          ))}
          {retired && retired.length > 0 && (
            <Card title="Rejected drafts and retired rules">
              <ul>
                {retired.map(({ id, statement, file }) => (
                  <Item key={file + id} title={<RuleLink id={id} text={statement} />} note={id}>
                    <MoveButton id={id} state="draft" label="Back to draft" />
                  </Item>
                ))}
              </ul>
            </Card>
          )}
        </div>
      )}
    </Loaded>
  );
}
