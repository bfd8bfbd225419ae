import { useEffect, useState } from "react";
import { Dialog } from "./ui/controls.tsx";
import { Icon } from "./ui/icon.tsx";
import { Facts } from "./ui/parts.tsx";

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];

function step(by: number): void {
  const items = all("[data-item]");
  const at = items.findIndex((item) => item.contains(document.activeElement));
  items[at < 0 ? 0 : at + by]?.focus();
}

export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

const HELP = {
  "1, 2, 3…": "Go to a page",
  "/": "Search",
  "j, k": "Next and previous item",
  t: "Light or dark",
  "?": "This list",
};

/** The shortcuts, and the button that lists them. None of them changes a rule. */
export function Keys() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const actions: Record<string, () => void> = {
      "/": () => all("input[type=search]")[0]?.focus(),
      j: () => step(1),
      k: () => step(-1),
      t: switchTheme,
      "?": () => setOpen(true),
    };
    const pressed = (event: KeyboardEvent) => {
      const { key, ctrlKey, metaKey, altKey } = event;
      const target = event.target as HTMLElement;
      if (key === "Escape" && !target.closest("dialog")) target.blur();
      if (ctrlKey || metaKey || altKey || target.closest("input, textarea, select, dialog")) return;
      const action = /^[1-9]$/.test(key) ? () => all("nav a")[Number(key) - 1]?.click() : actions[key];
      if (action) event.preventDefault();
      action?.();
    };
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, []);
  return (
    <>
      <button type="button" className="plain" aria-label="Keyboard shortcuts" onClick={() => setOpen(true)}>
        <Icon name="keys" />
      </button>
      {open && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <Facts facts={HELP} />
        </Dialog>
      )}
    </>
  );
}
