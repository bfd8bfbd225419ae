import type { Edit } from "../timeline/edit.ts";
import { FOREVER, type Kind, type MutationSite, partOf, pick, preferred, tidy } from "./kind.ts";
import { named, type Phase, type StatePath, type StateSummary } from "./survey.ts";

const isAmount = named(`quantity qty stock inventory level count amount balance on_hand available remaining volume mass
  weight unit supply fuel charge cash fund litre liter kg gram tonne`);
const isStore = named("stock inventory inventories supplies material ingredient store warehouse balance");
const isUse = named("consumed consumption consume used input spent burned");
export const isLimit = named("capacity capacities max maximum limit slot seat");
const isOther = named(
  "id time start end at duration progress price cost rate min minimum threshold reorder seed version",
);

/** The numbers that are named as quantities. If there are none, any numbers that fall over time. */
export function stocksOf({ leaves }: StateSummary): StatePath[] {
  const numeric = leaves.filter(
    ({ key, first, parent }) =>
      typeof first === "number" && !isLimit(key) && !isLimit(parent?.key) && !isOther(key) && !isUse(key),
  );
  const stocks = numeric.filter(
    ({ key, path }) => path[0] !== "reservations" && (isAmount(key) || path.slice(0, -1).some(isStore)),
  );
  const falling = (places: StatePath[]) => places.filter((place) => stepsOf(place).some(({ by }) => by < 0));
  return falling(stocks).length > 0 ? stocks : [...new Set([...stocks, ...falling(numeric)])];
}

interface Step extends Phase<number> {
  /** Its place among the phases. */
  at: number;
  by: number;
}

function stepsOf(place: StatePath, phases = place.numbers()): Step[] {
  return phases.flatMap((phase, at) => {
    const before = phases[at - 1];
    return before ? { ...phase, at, by: tidy(phase.value - before.value) } : [];
  });
}

/** Shifts a quantity from one point onward, so that every later change keeps its size. */
function shifted({ path }: StatePath, from: number, by: number): Edit[] {
  return [{ path, from, to: FOREVER, change: (old) => (typeof old === "number" ? tidy(old + by) : old) }];
}

function shortage(survey: StateSummary, place: StatePath, phases: Phase<number>[], falls: Step[]): MutationSite {
  return (random) => {
    const { at, by, value, from } = pick(falls, random);
    const cut = tidy(Math.max(value, 0) + partOf(-by, random));
    // It starts as early as it can without running short sooner.
    const start = phases[phases.findLastIndex((phase, each) => each < at && phase.value < cut) + 1] as Phase;
    return {
      description: `${place.label} is ${cut} lower from ${survey.show(start.from)}, so it falls to ${tidy(value - cut)} at ${survey.show(from)}`,
      edits: shifted(place, start.from, -cut),
    };
  };
}

function loss(survey: StateSummary, place: StatePath): MutationSite {
  return (random) => {
    const { value, from } = pick(place.numbers(), random);
    const cut = tidy(Math.max(value, 0) + 1);
    return {
      description: `${place.label} is ${cut} lower from ${survey.show(from)}`,
      edits: shifted(place, from, -cut),
    };
  };
}

export const stock: Kind = {
  needs: "a quantity: a number that falls, or one with a name such as quantity, stock or level",
  sites(survey) {
    const stocks = stocksOf(survey);
    const shortages = stocks.flatMap((place) => {
      const phases = place.numbers();
      const falls = stepsOf(place, phases).filter(({ by }) => by < 0);
      return falls.length > 0 ? shortage(survey, place, phases, falls) : [];
    });
    return preferred(
      shortages,
      stocks.map((place) => loss(survey, place)),
    );
  },
};

function otherUse(survey: StateSummary, place: StatePath, falls: Step[]): MutationSite {
  return (random) => {
    const { by, from } = pick(falls, random);
    const part = partOf(-by, random);
    // Consumption is raised only where the stock covers it, so that the balance is the only thing wrong.
    const more = random() < 0.5 && place.numbers().every((phase) => phase.from < from || phase.value >= part);
    return {
      description: `${place.label} falls by ${tidy(more ? part - by : -by - part)}, not ${-by}, at ${survey.show(from)}, for the same output`,
      edits: shifted(place, from, more ? -part : part),
    };
  };
}

/** A figure for what was used: of one batch, or a running total. */
function otherFigure(survey: StateSummary, place: StatePath): MutationSite[] {
  const phases = place.numbers();
  const isTotal = stepsOf(place, phases).every(({ by }) => by > 0);
  const uses = phases
    .map((phase, at) => ({ ...phase, used: tidy(phase.value - (isTotal ? (phases[at - 1]?.value ?? 0) : 0)) }))
    .filter(({ used }) => used > 0);
  const site: MutationSite = (random) => {
    const { value, used, from, to } = pick(uses, random);
    const part = partOf(used, random);
    return {
      description: `${place.label} is ${tidy(value - part)}, not ${value}, at ${survey.show(from)}, for the same output`,
      edits: shifted(place, from, -part).map((edit) => (isTotal ? edit : { ...edit, to })),
    };
  };
  return uses.length > 0 ? [site] : [];
}

export const consumption: Kind = {
  needs: "a quantity that falls, or a number with a name such as consumed or input",
  sites(survey) {
    const stocks = stocksOf(survey).map((place) => ({ place, steps: stepsOf(place) }));
    const rises = new Set(stocks.flatMap(({ steps }) => steps.filter(({ by }) => by > 0).map(({ from }) => from)));
    const sitesOf = (counts: (step: Step, steps: Step[]) => boolean) =>
      stocks.flatMap(({ place, steps }) => {
        const falls = steps.filter((step) => step.by < 0 && counts(step, steps));
        return falls.length > 0 ? otherUse(survey, place, falls) : [];
      });
    const figures = survey.leaves.filter(({ key, parent }) => (isUse(key) && !isOther(key)) || isUse(parent?.key));
    return [
      // An input falls as an output rises, or at least before anything has made more of it.
      ...preferred(
        sitesOf(({ from }) => rises.has(from)),
        sitesOf((_, [first]) => first !== undefined && first.by < 0),
        sitesOf(() => true),
      ),
      ...figures.flatMap((place) => otherFigure(survey, place)),
    ];
  },
};
