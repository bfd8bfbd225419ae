import { cached } from "../../../core/memo.ts";
import { activitiesOf } from "./activities.ts";
import { FOREVER, type Kind, type MutationSite, partOf, preferred, tidy } from "./kind.ts";
import { isLimit, stocksOf } from "./quantities.ts";
import type { Phase, StatePath, StateSummary } from "./survey.ts";

const peakOf = (places: StatePath[]) =>
  places.flatMap((place) => place.numbers()).reduce((peak, { value }) => Math.max(peak, value), 0);

/** For each of the names, the spans in which something uses it or is in it, with how much that takes. */
function claimsOf(survey: StateSummary, names: Set<unknown>): Map<string, Phase<number>[]> {
  const tasks = new Map(activitiesOf(survey).flatMap(({ id, span, isTask }) => (isTask && span ? [[id, span]] : [])));
  const claims = new Map<string, Phase<number>[]>();
  for (const leaf of survey.leaves) {
    if (!leaf.track.values.some((value) => names.has(value))) continue;
    const { owner } = leaf;
    if (typeof leaf.first !== "string" || !owner || leaf.first === owner.key) continue;
    // A task may name what it uses long before it runs, and long after.
    const during = tasks.get(survey.idOf(owner)) ?? { from: 0, to: FOREVER };
    const amount = owner.field("amount");
    for (const { value, from, to } of leaf.phases()) {
      const span = { from: Math.max(from, during.from), to: Math.min(to, during.to) };
      if (typeof value === "string" && span.from < span.to)
        cached(claims, value, () => []).push({ ...span, value: typeof amount === "number" ? amount : 1 });
    }
  }
  return claims;
}

function mostAtOnce(claims: Phase<number>[]): number {
  const steps = claims.flatMap(({ value, from, to }) => [
    { at: from, by: value },
    { at: Math.min(to, Number.MAX_VALUE), by: -value },
  ]);
  let [load, most] = [0, 0];
  for (const { by } of steps.sort((a, b) => a.at - b.at || a.by - b.by)) {
    load += by;
    most = Math.max(most, load);
  }
  return most;
}

const limitedBy = ({ key, owner }: StatePath) => (isLimit(key) ? (owner?.key ?? "") : key);

/** The peak load on a limit, from the numbers beside it or else from the things that name its owner. */
function loadOf(
  limit: StatePath,
  stocks: Set<StatePath>,
  claims: Map<string, Phase<number>[]>,
  survey: StateSummary,
): number {
  const isField = isLimit(limit.key);
  const id = limitedBy(limit);
  const beside = (isField ? (limit.owner?.fields ?? []) : survey.partsOf(id).flatMap(({ leaves }) => leaves)).filter(
    (each) => each !== limit,
  );
  // The history is healthy, so a number that exceeds the limit must measure something else.
  const most = peakOf([limit]);
  const numbers = beside.filter(
    (each) => typeof each.first === "number" && !isLimit(each.key) && peakOf([each]) <= most,
  );
  const stem = limit.key.replace(/_?(capacity|maximum|max|limit)_?/i, "").toLowerCase();
  const lists = beside.filter(({ children, track }) => children.length > 0 || track.values.some(Array.isArray));
  const longest = (place: StatePath) =>
    place.track.points.reduce((most, point) => Math.max(most, Object.keys(place.track.at(point) ?? {}).length), 0);
  return (
    peakOf(numbers.filter(({ key }) => stem.length > 2 && key.toLowerCase().includes(stem))) ||
    peakOf(numbers.filter((each) => stocks.has(each))) ||
    mostAtOnce(claims.get(id) ?? []) ||
    peakOf(numbers.filter(({ track }) => track.values.length > 1)) ||
    Math.max(0, ...lists.filter(({ track }) => track.values.length > 1).map(longest))
  );
}

export const capacity: Kind = {
  needs: "a number with a name such as capacity, max or limit",
  sites(survey) {
    const limits = survey.leaves.filter(
      ({ key, parent, first }) => typeof first === "number" && first > 0 && (isLimit(key) || isLimit(parent?.key)),
    );
    if (limits.length === 0) return [];
    const [stocks, claims] = [new Set(stocksOf(survey)), claimsOf(survey, new Set(limits.map(limitedBy)))];
    const loads = limits.map((place) => ({ place, load: loadOf(place, stocks, claims, survey) }));
    // A limit on what is never used can be anything.
    return preferred(
      loads.filter(({ load }) => load > 0),
      loads,
    ).map(
      ({ place, load }): MutationSite =>
        (random) => {
          const most = Math.min(load || FOREVER, peakOf([place]));
          const lower = tidy(most - partOf(most, random));
          return {
            description: `${place.label} is ${lower}, not ${place.first}${load ? `, though ${tidy(load)} is needed` : ""}`,
            edits: [
              {
                path: place.path,
                from: 0,
                to: FOREVER,
                change: (old) => (typeof old === "number" ? Math.min(old, lower) : old),
              },
            ],
          };
        },
    );
  },
};
