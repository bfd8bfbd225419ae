import type { DataFormat } from "../core/facts.ts";
import { memoText } from "../core/memo.ts";
import { attempt } from "./disk.ts";
import { Pending } from "./fetched-facts.ts";

type Parse = (text: string) => unknown;

const LOADERS: Record<DataFormat, () => Promise<Parse>> = {
  toml: async () => (await import("smol-toml")).parse,
  async yaml() {
    const { parse } = await import("yaml");
    return (text) => parse(text, { merge: true, uniqueKeys: false, logLevel: "error" });
  },
};

const loaded = new Map<DataFormat, Parse>();

/** The data in a text, or undefined if it is invalid. Few commands need a parser, so each is loaded on first use. */
export function parseData(format: DataFormat, text: string): unknown {
  const parser = loaded.get(format);
  if (parser) return parser(text);
  const keep = (parse?: Parse) =>
    loaded.set(
      format,
      memoText((each) => attempt(() => parse?.(each))),
    );
  throw new Pending(LOADERS[format]().then(keep, () => keep()));
}
