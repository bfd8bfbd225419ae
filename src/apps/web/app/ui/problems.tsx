import { describeProblem, type Problem } from "../../../../core/rule/constraint.ts";
import { useCan, useData } from "../api.ts";
import { count } from "../format.ts";

const MOST_SHOWN = 3;

/** Broken rule files and configs change what every page means, so they are shown above each. */
export function Problems() {
  const enabled = useCan()("GET problems");
  const { data = [], isPlaceholderData } = useData<Problem[]>("problems", {}, { enabled });
  if (!enabled || isPlaceholderData || data.length === 0) return null;
  return (
    <section
      className={`notice ${data.every(({ harmless }) => harmless) ? "warn" : "bad"}`}
      style={{ marginBottom: "1rem" }}
      aria-label="Broken files"
    >
      {data
        .slice(0, MOST_SHOWN)
        .map(describeProblem)
        .map((problem) => (
          <p key={problem}>{problem}</p>
        ))}
      {data.length > MOST_SHOWN && <p>The overview lists {count(data.length - MOST_SHOWN, "more problem")}.</p>}
    </section>
  );
}
