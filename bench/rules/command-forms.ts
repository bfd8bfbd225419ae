import type { Rule } from "./rule.ts";
import type { Topic } from "./topics.ts";

/** Rules on the programs that agents run most, so that real commands reach them but seldom break them. */
export const COMMAND_FORMS: ((topic: Topic) => Rule)[] = [
  ({ slug }) => ({
    statement: `Release ${slug} through a pull request`,
    severity: "critical",
    when: { run: ["git push", "git commit"], branch: `release/${slug}` },
    examples: { stop: [{ run: "git commit -m fix", given: { branch: `release/${slug}` } }], pass: ["git push"] },
  }),
  ({ slug }) => ({
    statement: `Finish work on ${slug} before committing it`,
    when: { run: "git commit", text: String.raw`(?i)^(wip|fixup!|tmp)\b.*\b${slug}\b` },
    examples: { stop: [`git commit -m 'WIP on ${slug}'`], pass: [`git commit -m 'Fix ${slug}'`] },
  }),
  ({ slug }) => ({
    statement: `Use the workspace's copy of ${slug}`,
    when: { run: [`npm install ${slug}-legacy`, `pnpm add ${slug}-legacy`, `pip install ${slug}-legacy`] },
    examples: { stop: [`npm install ${slug}-legacy`], pass: ["npm install"] },
  }),
  ({ snake }) => ({
    statement: `Rehearse the ${snake} backfill`,
    response: "ask",
    when: { run: [`python scripts/backfill_${snake}.py`, `python3 scripts/backfill_${snake}.py`] },
    unless: { text: "^--dry-run$" },
    examples: { stop: [`python scripts/backfill_${snake}.py`], pass: ["python scripts/report.py"] },
  }),
  ({ slug }) => ({
    statement: `Keep the snapshots of ${slug}`,
    when: { run: ["pytest --snapshot-update", "go test -update"], in: `services/${slug}/**` },
  }),
  ({ slug }) => ({
    statement: `Leave deploying ${slug} to CI`,
    severity: "critical",
    when: { run: [`mise run deploy:${slug}|publish:${slug}`, `gh workflow run deploy-${slug}.yml`] },
    examples: { stop: [`mise run lint && mise run deploy:${slug}`], pass: ["mise run test"] },
  }),
  ({ slug }) => ({
    statement: `Call the staging ${slug}`,
    when: { run: ["curl", "wget"], text: String.raw`https?://${slug}\.(prod|live)\.example\.com\b` },
    examples: { stop: [`curl -s https://${slug}.prod.example.com/v1`], pass: ["curl -s https://example.com"] },
  }),
  ({ slug }) => ({
    statement: `Search the index of ${slug}, not its dumps`,
    severity: "minor",
    when: { run: [`grep -r dumps/${slug}`, `find dumps/${slug}`] },
    examples: { stop: [`grep -rn total dumps/${slug}`], pass: ["grep -rn total src"] },
  }),
  ({ slug }) => ({
    statement: `Restart ${slug} through its runbook`,
    response: "ask",
    when: { run: [`kubectl rollout restart deployment/${slug}`, `docker restart ${slug}`] },
    examples: { stop: [`docker restart ${slug}`], pass: ["docker ps"] },
  }),
  ({ snake }) => ({
    statement: `Only read from the ${snake} server`,
    when: { call: [`mcp__${snake}__delete_*`, `mcp__${snake}__update_*`] },
  }),
];
