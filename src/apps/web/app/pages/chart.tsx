import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { SEVERITIES } from "../../../../core/rule/constraint.ts";
import type { Trends } from "../../../../features/insights/types.ts";

type Bucket = Trends["buckets"][number];

const totalOf = (bucket: Bucket) => bucket.critical + bucket.important + bucket.minor;

interface ChartProps {
  trends: Trends;
  by: string;
  nameOf(id: string): string;
}

function seriesOf({ trends: { buckets, rules }, by, nameOf }: ChartProps) {
  if (by === "severity")
    return SEVERITIES.map((name) => ({ name, color: `var(--${name})`, value: (bucket: Bucket) => bucket[name] }));
  const charted = rules.slice(0, buckets[0]?.rules.length).map(({ constraint_id }, index) => ({
    name: nameOf(constraint_id).replace(/(?<=^.{40}).{2,}/s, "…"),
    color: `var(--series-${index})`,
    value: (bucket: Bucket) => bucket.rules[index] ?? 0,
  }));
  const rest = (bucket: Bucket) => bucket.rules.reduce((left, count) => left - count, totalOf(bucket));
  return rules.length > charted.length ? [...charted, { name: "others", color: "var(--faint)", value: rest }] : charted;
}

export default function Chart(charting: ChartProps) {
  const { trends, by } = charting;
  const series = seriesOf(charting);
  const format = new Intl.DateTimeFormat(
    undefined,
    trends.span === "hour"
      ? { hour: "numeric", minute: "2-digit" }
      : { month: "short", day: "numeric", timeZone: "UTC" },
  );
  const label = (start: unknown) => format.format(new Date(String(start)));
  const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };
  return (
    <>
      <BarChart
        responsive
        className="chart"
        data={trends.buckets}
        margin={{ top: 8 }}
        aria-label={`Violations by ${by}`}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="start" tickFormatter={label} minTickGap={32} {...axis} />
        <YAxis allowDecimals={false} width="auto" {...axis} />
        <Tooltip
          labelFormatter={label}
          separator=": "
          isAnimationActive={false}
          cursor={{ fill: "var(--sunken)" }}
          contentStyle={{ background: "var(--surface)", border: "1px solid var(--line)", borderRadius: 8 }}
          itemStyle={{ color: "var(--text)", padding: 0 }}
        />
        {series.map(({ name, color, value }) => (
          <Bar
            key={color}
            name={name}
            dataKey={(bucket: Bucket) => value(bucket) || null}
            stackId="all"
            fill={color}
            maxBarSize={36}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
      <ul className="legend">
        {series.map(({ name, color }) => (
          <li key={color}>
            <i style={{ background: color }} />
            {name}
          </li>
        ))}
      </ul>
    </>
  );
}
