import { useSyncExternalStore } from "react";

const TICK_MS = 15_000;
const listeners = new Set<() => void>();

setInterval(() => {
  for (const listener of listeners) listener();
}, TICK_MS);

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Words that depend on the present time. The component is drawn again when they change. */
export const useWithClock = (words: () => string) => useSyncExternalStore(subscribe, words);
