import { sessionLabel } from "../format.ts";
import { setParams, useLocation } from "../location.ts";
import { Icon } from "./icon.tsx";

/** Names the session that the page is limited to, if there is one. */
export function SessionFilter() {
  const { session } = useLocation().params;
  return (
    session && (
      <button type="button" title="Remove this filter" onClick={() => setParams({ session: undefined })}>
        {sessionLabel(session)} <Icon name="cross" />
      </button>
    )
  );
}
