import { Area } from "../area.ts";

/** Turns recurring mistakes into observations, and those into drafts. */
export class Learning extends Area {}
