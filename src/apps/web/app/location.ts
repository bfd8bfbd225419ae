import { useMemo, useSyncExternalStore } from "react";

export type Params = Record<string, string | undefined>;

/** These say whose history is shown, so they go along from page to page. */
const KEPT = ["project", "person"];

function parse(hash: string): { page: string; params: Params } {
  const [, page = "", query] = /^#\/([^?]*)(.*)/.exec(hash) ?? [];
  return { page: page || "overview", params: Object.fromEntries(new URLSearchParams(query)) };
}

export function queryOf(params: Params): string {
  const query = String(
    new URLSearchParams(Object.entries(params).filter((pair): pair is [string, string] => !!pair[1])),
  );
  return query && `?${query}`;
}

export function linkTo(page: string, params: Params = {}): string {
  const { params: now } = parse(location.hash);
  return `#/${page}${queryOf({ ...Object.fromEntries(KEPT.map((key) => [key, now[key]])), ...params })}`;
}

/** Changes the page's parameters, without a new entry in the browser's history. */
export function setParams(changes: Params): void {
  const { page, params } = parse(location.hash);
  history.replaceState(null, "", linkTo(page, { ...params, ...changes }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

function subscribe(changed: () => void) {
  addEventListener("hashchange", changed);
  return () => removeEventListener("hashchange", changed);
}

export function useLocation() {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parse(hash), [hash]);
}
