import type { DataFormat } from "../core/facts.ts";
import { memoText } from "../core/memo.ts";
import { FetchedFacts } from "./fetched-facts.ts";

type Parse = (text: string) => unknown;

const LOADERS: Record<DataFormat, () => Promise<Parse>> = {
  toml: async () => (await import("smol-toml")).parse,
  async yaml() {
    const { parse } = await import("yaml");
    return (text) => parse(text, { merge: true, uniqueKeys: false, logLevel: "error" });
  },
};

const parsed = memoText(() => new FetchedFacts());

/**
 * The data in a text, or undefined if it is invalid. As a fetched fact, each parser is loaded on first use, and a large
 * file is parsed once, outside a step's time limit.
 */
export function parseData(format: DataFormat, text: string): unknown {
  return parsed(text).get(format, async () => (await LOADERS[format]())(text));
}
