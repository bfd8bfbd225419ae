import { memo } from "../../../core/memo.ts";
import { minutesOf } from "../timeline/minutes.ts";
import { FOREVER, preferred } from "./kind.ts";
import { named, type Phase, type StatePath, type StateSummary } from "./survey.ts";

export const isStatus = named("status statuses state phase stage mode activity");
export const isStart = named("start started begin began");
export const isEnd = named("end ended finish finished completed until");
const isRunning = named("active running in_progress ongoing");
const AT_REST =
  /^(|none|idle|free|off|ready|available|waiting|pending|planned|scheduled|queued|blocked|new|todo|not.started|done|completed?|finished|failed|cancell?ed|skipped|interrupted|stopped|inactive|standby)$/i;

export const isAtRest = (value: unknown): boolean => !value || (typeof value === "string" && AT_REST.test(value));

/** Something that goes on for a while. */
export interface Activity {
  /** Of the task, or of the thing that is in this state. */
  id: string;
  label: string;
  /** In minutes. */
  start: number;
  end: number;
  /** The points over which the state shows it. Absent where it is just a pair of times in a schedule. */
  span?: Phase;
  /** What moves with it in time. */
  parts: StatePath[];
  /** True for a task, which is described by all of its parts. False for one of a machine's many states. */
  isTask: boolean;
}

/** The thing that a path describes: "mix" for both `task_statuses.mix` and `jobs.mix.status`. */
export function subjectOf(place: StatePath): StatePath {
  const isField = typeof place.first === "boolean" || isStatus(place.key);
  return isField && place.owner?.parent ? place.owner : place;
}

function fromStates(survey: StateSummary, place: StatePath, spans: Phase[], isTask: boolean): Activity[] {
  const id = survey.idOf(subjectOf(place));
  return spans.map((span) => ({
    id,
    label: isTask ? id : span.value === true ? place.label : `${place.label} "${span.value}"`,
    start: survey.timeOf(span.from),
    end: span.to === FOREVER ? FOREVER : survey.timeOf(span.to),
    span,
    parts: isTask ? survey.partsOf(id) : [place],
    isTask,
  }));
}

function shownByStatus(survey: StateSummary): Activity[] {
  return survey.leaves.flatMap((place) => {
    const { first, key, parent, track } = place;
    const isState = typeof first === "string" && (isStatus(key) || isStatus(parent?.key));
    if (track.values.length < 2 || (!isState && typeof first !== "boolean")) return [];
    const spans = place.phases().filter(({ value }) => !isAtRest(value));
    // A machine returns to the state that it was in; a task doesn't.
    const isTask =
      isState &&
      spans.length === 1 &&
      subjectOf(place).parent?.parent !== undefined &&
      track.values[0] !== track.values.at(-1);
    return fromStates(survey, place, spans, isTask);
  });
}

/** The members of a section such as `active_tasks`. */
function shownByPresence(survey: StateSummary): Activity[] {
  const members = survey.things.filter(({ key }) => isRunning(key)).flatMap(({ children }) => children);
  return members.flatMap((place) => {
    const phases = place.phases();
    const from = phases[0]?.from ?? 0;
    const to = phases.find(({ value }) => value === undefined)?.from ?? FOREVER;
    return fromStates(survey, place, [{ value: true, from, to }], true);
  });
}

function scheduled(survey: StateSummary): Activity[] {
  return survey.things.flatMap((place) => {
    const [start = Number.NaN, end = Number.NaN] = [isStart, isEnd].map((is) =>
      minutesOf(place.fields.find(({ key }) => is(key))?.first),
    );
    const id = survey.idOf(place);
    return start < end ? { id, label: id, start, end, parts: [place], isTask: true } : [];
  });
}

/**
 * In order of their start. If there are tasks, the states of what they use are left out, as they only repeat the tasks.
 */
export const activitiesOf = memo((survey: StateSummary): Activity[] => {
  const states = shownByStatus(survey);
  const ofTasks = states.filter(({ isTask }) => isTask);
  const taskLists = [ofTasks, shownByPresence(survey), scheduled(survey)].filter((list) => list.length > 1);
  const hasTaskSection = survey.timeline.track(["task_statuses"]) !== undefined;
  const [tasks = ofTasks] = taskLists;
  const others = states.filter(({ isTask }) => !isTask);
  return preferred(hasTaskSection && tasks.length > 1 ? tasks : [...tasks, ...others], states).sort(
    (a, b) => a.start - b.start,
  );
});
