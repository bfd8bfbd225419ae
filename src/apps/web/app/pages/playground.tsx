import { setParams, useLocation } from "../location.ts";
import { Segments } from "../ui/controls.tsx";
import { Heading } from "../ui/parts.tsx";
import { TryAction } from "./try-action.tsx";
import { TryRule } from "./try-rule.tsx";

export function Playground() {
  const { tab = "command", from } = useLocation().params;
  return (
    <>
      <Heading title="Playground" lead="See the verdict as you type. Nothing is run, and nothing is recorded.">
        <Segments<string>
          label="What to try"
          value={tab}
          options={{ command: "A command", code: "Code", rule: "A rule" }}
          onChange={(tab) => setParams({ tab })}
        />
      </Heading>
      {tab === "rule" ? <TryRule key={from} from={from} /> : <TryAction key={tab} isCommand={tab === "command"} />}
    </>
  );
}
