import { Area } from "../area.ts";

/** Turns plain words into tested drafts. */
export class Drafting extends Area {}
