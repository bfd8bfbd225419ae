import { cached } from "../../../core/memo.ts";
import type { Edit } from "../timeline/edit.ts";
import { isAtRest, isStatus } from "./activities.ts";
import { FOREVER, type Kind, type MutationSite, pick, preferred, type Random } from "./kind.ts";
import { named, type Phase, type StatePath, type StateSummary } from "./survey.ts";

const ROLES = `actor performer operator assignee worker person people staff employee crew technician engineer chemist
  driver pilot nurse doctor cook baker agent human`;
const isRole = named(ROLES);
const isAssigning = named(`${ROLES} assigned assignment by owner who approver reviewer user author`);
const isIdentity = named("id name label title emoji location position");
const isWork = named("task job activity doing work working_on assignment duty");
const CREDENTIAL = /^(is_?)?(roles?$|qualif|skill|certif|licen[cs]e|trained|authori[sz]ed)/i;
const NOT_A_PERSON = /equipment|resource|product|material|location/i;
const STRANGER = "someone-else";
/** Only so many are compared, however many people a history has. */
const MOST_CANDIDATES = 200;

/** Each performer's name, with the place that describes them if there is one. */
type Performers = ReadonlyMap<string, StatePath | undefined>;
type Substitute = (name: string, random: Random) => string | undefined;

/** `operator: ana`, `assignments.mix: ana`, or the reservation that WorkSpec makes for a task's performer. */
function assigns({ key, parent }: StatePath): boolean {
  if (key === "resource") return parent?.field("implicit") === true;
  return (
    (isAssigning(key) && !isStatus(key) && !/role|type/i.test(key)) ||
    (/^assign/i.test(parent?.key ?? "") && !/#/.test(parent?.key ?? ""))
  );
}

function performersOf(survey: StateSummary): Performers {
  const describing = (name: string) => survey.partsOf(name).find(({ children }) => children.length > 0);
  const performers = new Map(
    survey.leaves
      .filter(assigns)
      .flatMap((leaf) => leaf.texts())
      .filter((name) => !isAtRest(name))
      .map((name) => [name, describing(name)] as const)
      .filter(([, thing]) => !NOT_A_PERSON.test(String(thing?.field("type")))),
  );
  const types = new Set([...performers.values()].map((thing) => thing?.field("type") ?? thing?.parent));
  for (const thing of survey.things) {
    const type = thing.field("type");
    const hasCredentials = thing.fields.some(({ key }) => CREDENTIAL.test(key)) && !thing.fields.some(assigns);
    const isAmongPeople =
      isRole(thing.parent?.key) ||
      (type === undefined && types.has(thing.parent) && thing.parent?.parent && thing.parent.key !== "objects");
    const isPerson = typeof type === "string" && (isRole(type) || types.has(type));
    if (thing.key !== "properties" && !CREDENTIAL.test(thing.key) && (isPerson || hasCredentials || isAmongPeople))
      performers.set(thing.key, thing);
  }
  return performers;
}

function traitsOf(thing: StatePath | undefined): string[] {
  return (thing?.leaves ?? [])
    .filter(({ key }) => !isIdentity(key) && !isStatus(key) && !isWork(key))
    .flatMap((leaf) =>
      [leaf.first]
        .flat()
        .filter(Boolean)
        .map((value) => `${leaf.key}=${String(value)}`),
    );
}

/**
 * Picks a replacement among the performers who least resemble the real one, as they are the likeliest to be
 * unqualified.
 */
function substitutes(performers: Performers): Substitute {
  const traits = [...performers]
    .slice(0, MOST_CANDIDATES)
    .map(([name, thing]) => ({ name, has: new Set(traitsOf(thing)) }));
  return (name, random) => {
    const own = traitsOf(performers.get(name));
    const others = traits
      .filter((other) => other.name !== name)
      .map((other) => ({ name: other.name, lacks: own.filter((trait) => !other.has.has(trait)).length }));
    const most = Math.max(...others.map(({ lacks }) => lacks));
    return pick(
      others.filter(({ lacks }) => lacks === most),
      random,
    )?.name;
  };
}

function renamed(leaf: StatePath, { from, to }: Phase, name: string, other: string): Edit {
  const swap = (value: unknown) => (value === name ? other : value);
  // A field that is set once belongs to this work for as long as it stands.
  const span = leaf.track.values.filter(Boolean).length === 1 ? { from: 0, to: FOREVER } : { from, to };
  return { path: leaf.path, ...span, change: (old) => (Array.isArray(old) ? old.map(swap) : swap(old)) };
}

/** The task that a field belongs to, however deep in it the field lies. */
function workOf(survey: StateSummary, leaf: StatePath): string {
  let thing = leaf.owner;
  while (thing?.parent?.parent?.parent && survey.idOf(thing) === thing.label) thing = thing.parent.owner;
  return thing?.parent && !/^assign/i.test(thing.key) ? survey.idOf(thing) : leaf.label;
}

/** Work that names its performer. */
function assignments(survey: StateSummary, performers: Performers, substitute: Substitute): MutationSite[] {
  const namesIn = (value: unknown) => [value].flat().filter((each): each is string => performers.has(each as string));
  const byWork = new Map<string, StatePath[]>();
  for (const leaf of survey.leaves) {
    const isOwnName = performers.has(leaf.owner?.key ?? "") && (leaf.first === leaf.owner?.key || isIdentity(leaf.key));
    const isRoster = Array.isArray(leaf.first) && !leaf.owner?.parent?.parent;
    if (!isOwnName && !isRoster && leaf.texts().some((text) => performers.has(text)))
      cached(byWork, workOf(survey, leaf), () => []).push(leaf);
  }
  return [...byWork].map(([work, leaves]) => (random) => {
    const phases = leaves.flatMap((leaf) => leaf.phases()).filter(({ value }) => namesIn(value).length > 0);
    const phase = pick(phases, random);
    const name = pick(namesIn(phase.value), random);
    const other = substitute(name, random) ?? STRANGER;
    return {
      description: `${work} is given to ${other}, not ${name}${phase.from > 0 ? `, at ${survey.show(phase.from)}` : ""}`,
      edits: leaves.map((leaf) => renamed(leaf, phase, name, other)),
    };
  });
}

/** Performers that name their work. Two of them change places for a while. */
function occupations(survey: StateSummary, performers: Performers): MutationSite[] {
  const described = new Map([...performers].filter((entry): entry is [string, StatePath] => entry[1] !== undefined));
  const substitute = substitutes(described);
  const siteOf =
    (thing: StatePath, leaf: StatePath, busy: Phase[]): MutationSite =>
    (random) => {
      const { value, from, to } = pick(busy, random);
      const other = described.get(substitute(thing.key, random) ?? "") as StatePath;
      const theirs = other.fields.find(({ key }) => key === leaf.key)?.track;
      return {
        description: `${value} is given to ${other.key}, not ${thing.key}, at ${survey.show(from)}`,
        edits: [
          { path: [...other.path, ...leaf.path.slice(thing.path.length)], from, to, change: () => value },
          { path: leaf.path, from, to, change: () => theirs?.at(from) },
        ],
      };
    };
  return (described.size > 1 ? [...described.values()] : []).flatMap((thing) =>
    thing.fields.flatMap((leaf) => {
      const busy = isWork(leaf.key)
        ? leaf.phases().filter(({ value }) => typeof value === "string" && !isAtRest(value))
        : [];
      return busy.length > 0 ? siteOf(thing, leaf, busy) : [];
    }),
  );
}

export const performer: Kind = {
  needs: "work that names who does it, in a field such as operator or actor_id, or in a reservation",
  sites(survey) {
    const performers = performersOf(survey);
    return preferred(assignments(survey, performers, substitutes(performers)), occupations(survey, performers));
  },
};
