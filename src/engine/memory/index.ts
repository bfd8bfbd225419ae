import { Area } from "../area.ts";

/** Remembered preferences. */
export class Memory extends Area {}
