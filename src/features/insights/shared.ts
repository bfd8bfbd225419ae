// The history's queries, for a hub to run on its own database.
export { insightOn } from "./store/index.ts";
export type { Database, Tables } from "./store/tables.ts";
export { addTallies, expireTallies, talliesOf } from "./store/tallies.ts";
