import { count, duration, type Row } from "../row.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { describeSize, LARGE, type Size, TEN_TIMES, USUAL, withFullProject } from "../setup/full-project.ts";

import { EVERYDAY, FLOOR, timeCommands, titleOf } from "../sweep/commands.ts";
import { timeEvents } from "../sweep/events.ts";
import { timeRoutes, timeTools } from "../sweep/servers.ts";
import type { Timings } from "../sweep/timings.ts";

const SIZES = [USUAL, TEN_TIMES, LARGE];
const MOST_OF_FLOOR = 4;

function timeAll(size: Size, data: Data): Promise<Timings> {
  return withFullProject(size, data, async (project) => {
    const served = await withDaemon(project, () => timeEvents(project));
    const commands = timeCommands({ ...project, env: { ...project.env, CONSTRAINT_ENGINE_DAEMON: "off" } });
    return { ...commands, ...served, ...(await timeTools(project)), ...(await timeRoutes(project)) };
  });
}

/** Every command, hook event, route and tool, in three projects with every feature on. */
export async function sweep(data: Data): Promise<Row[]> {
  const results: Timings[] = [];
  for (const size of SIZES) {
    process.stderr.write(`${count(size.files)} files... `);
    results.push(await timeAll(size, data));
  }
  const timesOf = (name: string) => results.map((each) => each[name] ?? Number.NaN);
  const everydayRow = (name: string): Row => {
    const floors = timesOf(FLOOR);
    const ratios = timesOf(name).map((time, index) => time / (floors[index] ?? Number.NaN));
    return {
      measure: `${name}: usual, ten times, large`,
      ours: timesOf(name).map(duration).join(", "),
      ratio: `${ratios.map((each) => `${each.toFixed(1)}×`).join(", ")} ${FLOOR}`,
      target: `≤ ${MOST_OF_FLOOR}× on the usual project`,
      met: (ratios[0] ?? Number.NaN) <= MOST_OF_FLOOR,
    };
  };
  const growths = Object.keys(results[0] ?? {}).map((name) => {
    const [usual = 0, tenTimes = 0] = timesOf(name);
    return { name, growth: tenTimes / usual };
  });
  const [worst = { name: "", growth: 0 }] = growths.toSorted((a, b) => b.growth - a.growth);
  const table = [
    `| Interface | ${SIZES.map(describeSize).join(" | ")} |`,
    "|---|---|---|---|",
    ...growths.map(({ name }) => `| ${name} | ${timesOf(name).map(duration).join(" | ")} |`),
  ];
  const measure = `The steepest growth of ${growths.length - 1} interfaces at ten times the size`;
  return [
    ...EVERYDAY.map(titleOf).map(everydayRow),
    {
      measure,
      ours: worst.name,
      ratio: `${worst.growth.toFixed(1)}× the time`,
      target: "≤ 10×",
      met: worst.growth <= 10,
      table,
    },
  ];
}
