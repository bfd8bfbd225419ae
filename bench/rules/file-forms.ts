import type { Rule } from "./rule.ts";
import type { Topic } from "./topics.ts";

/** The text rules cover the kinds of file that real commands write, so their regexes do run. */
export const FILE_FORMS: ((topic: Topic) => Rule)[] = [
  ({ slug, snake }) => ({
    statement: `Regenerate the ${slug} client`,
    when: { write: [`services/${slug}/generated/**`, `**/${snake}_pb2.py`] },
    examples: { stop: [`echo x > services/${slug}/generated/api.ts`], pass: [`echo x > services/${slug}/api.ts`] },
  }),
  ({ slug }) => ({
    statement: `Write new ${slug} code in TypeScript`,
    when: { create: `packages/${slug}/**/*.js` },
    unless: { create: "**/*.config.js" },
  }),
  ({ snake }) => ({
    statement: `Add a new ${snake} migration`,
    severity: "critical",
    when: { edit: `**/${snake}/migrations/*.py` },
  }),
  ({ snake }) => ({
    statement: `Keep the tests of ${snake}`,
    response: "ask",
    when: { delete: [`tests/${snake}/**`, `**/${snake}_test.go`] },
    examples: { stop: [`rm tests/${snake}/test_api.py`], pass: ["rm notes.txt"] },
  }),
  ({ slug }) => ({
    statement: `Leave the credentials of ${slug} unread`,
    severity: "critical",
    when: { read: [`deploy/${slug}/*.key`, `**/${slug}.secrets.yaml`] },
    examples: { stop: [`cat deploy/${slug}/signing.key`], pass: [`cat deploy/${slug}/README.md`] },
  }),
  ({ snake }) => ({
    statement: `Import ${snake} through its public module`,
    when: { write: "**/*.py", text: String.raw`\b(from|import)\s+${snake}\._internal\b` },
    unless: { write: `${snake}/**` },
    examples: {
      stop: [{ write: "app/main.py", text: `from ${snake}._internal import load` }],
      pass: [{ write: "app/main.py", text: `from ${snake} import load` }],
    },
  }),
  ({ snake }) => ({
    statement: `Read the ${snake} token from the environment`,
    severity: "critical",
    when: { text: String.raw`(?i)${snake}_(token|secret|password)\s*[:=]\s*["'][^"'\s]{8,}["']` },
    examples: {
      stop: [{ write: "settings.py", text: `${snake}_token = "abcdefgh1234"` }],
      pass: [{ write: "settings.py", text: `${snake}_token = os.environ["TOKEN"]` }],
    },
  }),
  ({ pascal }) => ({
    statement: `Build a ${pascal} with its factory`,
    severity: "minor",
    when: { write: ["**/*.go", "**/*.ts"], text: String.raw`(\bnew\s+|&)${pascal}\s*[({]` },
    unless: { text: "nolint|biome-ignore" },
    examples: {
      stop: [{ write: "src/main.ts", text: `const it = new ${pascal}();` }],
      pass: [{ write: "src/main.ts", text: `const it = new ${pascal}(); // nolint` }],
    },
  }),
  ({ snake }) => ({
    statement: `Keep the permission checks of ${snake}`,
    when: { write: "**/*.py", removes: String.raw`@(requires|permission_required)\(\s*["']${snake}\.\w+` },
  }),
  ({ slug }) => ({
    statement: `Change the ${slug} schema on a schema branch`,
    when: { write: `schemas/${slug}/**` },
    unless: { branch: "schema/*" },
    examples: { stop: [`echo x > schemas/${slug}/v1.json`], pass: ["echo x > notes.txt"] },
  }),
];
