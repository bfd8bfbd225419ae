import { Area } from "../area.ts";

/** Checks over a history of states. */
export class Invariants extends Area {}
