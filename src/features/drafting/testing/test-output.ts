/** How the usual test runners and task runners say that something failed. */
const FAILED = new RegExp(
  [
    /^\s*(--- )?FAIL(ED|URES?)?\b/,
    /^(panic|error(\[\w+\])?|ERROR):/,
    /^not ok\b/,
    /\b[1-9]\d* (failed|failing|failures?|errors?|issues?:)/,
    /\b(fail|Failures:|Errors:) [1-9]/,
    /\bERROR task failed|\bnpm (ERR!|error)|\bELIFECYCLE\b|\bmake(\[\d+\])?: \*\*\*|\bBUILD FAIL|\bexit (status|code) [1-9]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);
/** How they sum up a run that passed. */
const PASSED =
  /^ok\s+\S+\s+(\(cached\)|[\d.]+s)|\b[1-9]\d* (passed|passing)\b|^test result: ok\b|^OK\b|\b0 (failures|issues)\b|\bfail 0$|\bBUILD SUCCESS|^All checks passed/m;

/**
 * What a past run's output says of its result, where a pipe hid the exit status. Output is easy to forge, so this is
 * only for estimates about past sessions, and never for a verdict.
 */
export function outcomeInOutput(output: string): "passed" | "failed" | undefined {
  if (FAILED.test(output)) return "failed";
  return PASSED.test(output) ? "passed" : undefined;
}
