import fc from "fast-check";

/** For a longer search: `FUZZ_RUNS=20000 FUZZ_SEED=2 npx vitest run FILE --testTimeout=0`. */
const search = (runs) => ({
  seed: Number(process.env.FUZZ_SEED ?? 7),
  numRuns: Number(process.env.FUZZ_RUNS ?? runs),
});

export function holds(arbitraries, check, runs = 200) {
  fc.assert(
    fc.property(...arbitraries, (...values) => void check(...values)),
    search(runs),
  );
}

/** Texts made of a format's own pieces, in any order. */
export const jumbleOf = (...pieces) =>
  fc
    .array(fc.constantFrom(...pieces, "\n", "\n", "\r\n", " ", "\t", "a", '"', "'", "\\", "\u00a0", "\0", "é"), {
      maxLength: 40,
      size: "max",
    })
    .map((parts) => parts.join(""));
