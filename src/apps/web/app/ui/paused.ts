import { useState, useSyncExternalStore } from "react";

function subscribe(changed: () => void) {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { subtree: true, childList: true });
  return () => observer.disconnect();
}

/** While a dialog is open, the list stays as it was. Otherwise an update could remove the item that the dialog belongs to. */
export function usePaused<Item>(list: Item[]): Item[] {
  const isOpen = useSyncExternalStore(subscribe, () => document.querySelector("dialog") !== null);
  const [paused, setPaused] = useState<Item[]>();
  if (isOpen !== (paused !== undefined)) setPaused(isOpen ? list : undefined);
  return paused ?? list;
}
