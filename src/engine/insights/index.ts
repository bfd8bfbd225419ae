import { Area } from "../area.ts";

/** What the dashboard and the API show. */
export class Insights extends Area {}
