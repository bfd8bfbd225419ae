import type { Open } from "./project.ts";

/** A group of the engine's use cases, such as `engine.drafting`. */
export abstract class UseCases {
  protected readonly open: Open;

  constructor(open: Open) {
    this.open = open;
  }
}
