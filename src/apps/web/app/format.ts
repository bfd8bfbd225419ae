const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function ago(time: string | number): string {
  const ahead = new Date(time).getTime() - Date.now();
  const unit = UNITS.find(([, length]) => Math.abs(ahead) >= length);
  return unit ? relative.format(Math.round(ahead / unit[1]), unit[0]) : "just now";
}

export const number = (value: number) => value.toLocaleString("en");
export const count = (value: number, noun: string) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
/** On a hub, a session's id begins with its person's name, which doesn't tell their sessions apart. */
export const sessionLabel = (id: string) => `session ${id.slice(id.lastIndexOf(":") + 1).slice(0, 8)}`;
export const percent = (share: number) => `${Math.round(share * 100)}%`;
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
