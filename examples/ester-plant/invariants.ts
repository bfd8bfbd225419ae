import type { Invariant, InvariantFinding } from "constraint-engine";

const TANKS = ["acid", "alcohol", "crude", "ester", "waste"];

interface Plant {
  task_statuses: Record<string, string>;
  /** What each running job holds. The implicit reservation is its performer's. */
  reservations: { task: string; resource: string; implicit?: boolean }[];
}

export const stock: Invariant<Plant> = {
  statement: "A tank never holds less than nothing, or more than its capacity",
  check: ({ times, getAt }) =>
    TANKS.flatMap((tank) =>
      times().map((time) => {
        const [quantity, capacity] = [getAt(time, tank, "quantity"), getAt(time, tank, "capacity")];
        if (quantity >= 0 && quantity <= capacity) return null;
        const message = `${tank} holds ${quantity} kg`;
        return {
          time,
          message,
          objects: [tank],
          property: "quantity",
          observed: quantity,
          expected: `0 to ${capacity}`,
        };
      }),
    ),
};

export const qualification: Invariant<Plant> = {
  statement: "Only someone who is qualified for a job performs it",
  check: ({ times, getAt, stateAt }) =>
    times().flatMap((time) =>
      stateAt(time).reservations.map(({ task, resource, implicit }) => {
        if (!implicit) return null;
        const [step, held] = [getAt(time, task, "step"), getAt(time, resource, "qualifications")];
        if (held.includes(step)) return null;
        const message = `${resource} performs ${task} without being qualified for ${step}`;
        return { time, message, objects: [resource, task], property: "qualifications", observed: held, expected: step };
      }),
    ),
};

export const balance: Invariant<Plant> = {
  statement: "What leaves one tank arrives in another",
  check({ times, getAt }) {
    const totalAt = (time: number) => TANKS.reduce((sum, tank) => sum + getAt(time, tank, "quantity"), 0);
    return times().map((time, at, all) => {
      const [before, now] = [totalAt(all[at - 1] ?? time), totalAt(time)];
      if (Math.abs(now - before) < 0.001) return null;
      return {
        time,
        message: `the plant's material goes from ${before} kg to ${now} kg`,
        observed: now,
        expected: before,
      };
    });
  },
};

export const overlap: Invariant<Plant> = {
  statement: "A job overlaps neither the one that it follows, nor another that needs the same equipment",
  check({ times, getAt, stateAt }) {
    const found: InvariantFinding[] = [];
    for (const time of times()) {
      const { reservations, task_statuses } = stateAt(time);
      const holders = new Map<string, string>();
      for (const { task, resource } of reservations.filter(({ implicit }) => !implicit)) {
        const [other, earlier] = [holders.get(resource), getAt(time, task, "after")];
        if (other)
          found.push({ time, message: `${task} and ${other} both use the ${resource}`, objects: [task, other] });
        if (earlier && task_statuses[earlier] !== "completed")
          found.push({ time, message: `${task} runs before ${earlier} is complete`, objects: [task, earlier] });
        holders.set(resource, task);
      }
    }
    return found;
  },
};
