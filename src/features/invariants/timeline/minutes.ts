/** A time as people write it: minutes, `HH:MM[:SS]`, a day and a time, or an RFC 3339 date with a zone. */
export type Time = number | string | { day: number; time: string };

export type Spelling = "minutes" | "clock" | "date";

export const TIME_FORMS =
  'minutes (540), a clock time ("09:00"), a day and a time ({"day": 2, "time": "09:00"}), or a date with a zone ("2026-02-10T09:00:00Z")';

const DAY = 1440;
const CLOCK = /^([01]?\d|2[0-3]|24(?=:00(?::00)?$)):([0-5]\d)(?::([0-5]\d))?$/;
const DATE = /^(\d{4}-\d\d-(\d\d))[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/i;

function fromClock(text: string): number {
  const [, hours, minutes, seconds = 0] = CLOCK.exec(text) ?? [];
  return Number(hours) * 60 + Number(minutes) + Number(seconds) / 60;
}

function fromDate(text: string): number {
  const [, date = "", day] = DATE.exec(text) ?? [];
  // Date.parse takes 30 February for a day in March.
  const exists = Number(day) <= 28 || new Date(date).getUTCDate() === Number(day);
  return exists ? Date.parse(text) / 60_000 : Number.NaN;
}

/** Dates count from the Unix epoch. NaN for what isn't a time. */
export function minutesOf(time: unknown): number {
  if (typeof time === "number") return Number.isFinite(time) ? time : Number.NaN;
  if (typeof time === "string") {
    const text = time.trim();
    if (/^-?\d+(\.\d+)?$/.test(text)) return Number(text);
    return text.length <= 8 ? fromClock(text) : fromDate(text);
  }
  const { day, time: clock } = (time ?? {}) as { day?: number; time?: unknown };
  if (day === undefined || !Number.isInteger(day) || day < 1 || typeof clock !== "string") return Number.NaN;
  return (day - 1) * DAY + fromClock(clock.trim());
}

export function spellingOf(time: unknown): Spelling {
  if (typeof time === "string") return DATE.test(time.trim()) ? "date" : time.includes(":") ? "clock" : "minutes";
  return typeof time === "object" && time !== null ? "clock" : "minutes";
}

export function showTime(minutes: number, spelling: Spelling): string {
  const date = new Date(Math.round(minutes * 60_000));
  if (spelling === "minutes" || minutes < 0 || Number.isNaN(date.getTime())) return String(minutes);
  if (spelling === "date") return date.toISOString().replace(".000", "");
  const clock = date.toISOString().slice(-13, -5).replace(/:00$/, "");
  return minutes < DAY ? clock : `day ${Math.floor(minutes / DAY) + 1} ${clock}`;
}

/** A time in the same form as another. */
export function speltLike(model: unknown, minutes: number): Time {
  if (typeof model !== "object" && (typeof model !== "string" || minutes < DAY || spellingOf(model) !== "clock"))
    return typeof model === "string" ? showTime(minutes, spellingOf(model)) : minutes;
  return { day: Math.floor(minutes / DAY) + 1, time: showTime(minutes % DAY, "clock") };
}
