import { headOf, isBasicProgram, type Run } from "./runs.ts";

/** The kinds of check, by the words that people, CI jobs and commands use for them. */
const CHECKS = {
  lint: /\b(lint(s|er|ers|ing)?|[a-z]+lint|ruff(?! format)|clippy|flake8|biome|rubocop|vet|shellcheck)\b/i,
  format: /\b((go|rust)?fmt|format(ter|ting)?|prettier|black)\b/i,
  typecheck: /\b(type[- ]?check(s|er|ing)?|tsc|mypy|pyright)\b/i,
  tests: /\b((run|py|vi|unit|c)?tests?|jest|mocha|rspec|phpunit|tox)\b/i,
  build: /\b(build|compil(e|es|ation))\b/i,
};
export type ProjectCheck = keyof typeof CHECKS;

export function checksNamed(text: string): ProjectCheck[] {
  return (Object.keys(CHECKS) as ProjectCheck[]).filter((check) => CHECKS[check].test(text));
}

export function checksOf(run: Run): ProjectCheck[] {
  const isCheck = !isBasicProgram(run) && !/^(git|gh|glab)\b/.test(run.head);
  return isCheck ? checksNamed([run.head, ...run.chain.map(headOf)].join(" ")) : [];
}
