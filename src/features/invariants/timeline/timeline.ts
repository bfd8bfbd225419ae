import { type Edit, edited } from "./edit.ts";
import { minutesOf, type Spelling, showTime, spellingOf } from "./minutes.ts";
import { floor, Track } from "./track.ts";

/** The sections of a snapshot that hold what has an id, in the order in which they are searched. */
const SECTIONS = ["objects", "locations"];

/** A history: its times, and one track for each place in its state. */
export class Timeline {
  /** In minutes, each once, rising. A point is a place in this list. */
  times: number[] = [];
  root = new Track();
  /** The last time that may be asked about. */
  end = 0;
  spelling: Spelling = "minutes";
  /** The date of minute 0, in minutes since 1970. */
  origin = 0;
  private hint = 0;

  /** Of two points at one time, the later one stands. */
  add(time: number, value: unknown, merge: boolean): void {
    if (this.times[this.times.length - 1] !== time) this.times.push(time);
    this.root.write(this.times.length - 1, value, merge);
    this.end = time;
  }

  /** The last point at or before the time; before the first, the first. */
  pointAt(time: number): number {
    this.hint = Math.max(floor(this.times, time, this.hint), 0);
    return this.hint;
  }

  /** A time on this history's scale. NaN for what isn't a time. */
  minutesOf(time: unknown): number {
    const minutes = minutesOf(time);
    // Rounding to milliseconds keeps a date equal to the minutes that were given beside it.
    return this.origin !== 0 && spellingOf(time) === "date"
      ? Math.round((minutes - this.origin) * 60_000) / 60_000
      : minutes;
  }

  show(time: number): string {
    return showTime(this.spelling === "date" ? time + this.origin : time, this.spelling);
  }

  /** The paths under which ids are looked for. A plain state has its ids at the top. */
  homes(): string[][] {
    const sections = SECTIONS.filter((key) => this.root.child(key));
    return sections.length > 0 ? sections.map((key) => [key]) : [[]];
  }

  track(path: readonly string[]): Track | undefined {
    return path.reduce<Track | undefined>((track, key) => track?.child(key), this.root);
  }

  /** A history with the edits made, which shares all else with this one. */
  with(edits: readonly Edit[]): Timeline {
    return Object.assign(new Timeline(), this, { root: edits.reduce((root, edit) => edited(root, edit), this.root) });
  }
}
