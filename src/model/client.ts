import type { Variables } from "../core/variables.ts";
import type { ProgramResult } from "./program.ts";

export interface ClientRequest {
  instructions: string;
  /** The model, if the person named one. */
  name?: string;
  /** As in `Prompt`. */
  thorough?: boolean;
  /** Puts a file in the folder where the client runs, and returns its path. */
  put(name: string, text: string): string;
  /** What the same program prints for other arguments. */
  query(args: string[]): Promise<string>;
}

interface ClientReply {
  text?: string;
  /** The client's own words for a failure. */
  error?: string;
}

/** An agent's command line, used as a bare model: no tools, no hooks, and the data on standard input. */
export interface Client {
  program: string;
  /** The agent sets this variable for the commands that it runs. */
  marker: string;
  command(request: ClientRequest): Promise<{ args: string[]; env?: Variables }>;
  read(ending: ProgramResult): ClientReply;
}
