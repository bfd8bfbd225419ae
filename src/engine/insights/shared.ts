// The history's queries, for a hub to run on its own database.
export { insightOn } from "../../store/insights/index.ts";
export type { Database, Tables } from "../../store/insights/tables.ts";
export { addTallies, expireTallies, talliesOf } from "../../store/insights/tallies.ts";
