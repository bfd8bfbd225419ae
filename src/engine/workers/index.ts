import { Area } from "../area.ts";

/** Named agents, each with its own constraints. */
export class Workers extends Area {}
