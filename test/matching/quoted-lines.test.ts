import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

async function observed(title, text, content) {
  const project = scratch({
    files: { "output/constraints/active/rule.md": `---\nwhen: { text: "${text}" }\n---\n# ${title}\n` },
  });
  return (await project.check({ kind: "write", path: "a.tsx", content })).violations[0].evidence.observed;
}

test.each(["Use stable ids", "No index as key", "Use design tokens", "No secret sauce"])(
  "the rule titled %j quotes the line that breaks it",
  async (title) => {
    expect(await observed(title, "index", "<Row id={index} />")).toBe("creates a.tsx, adding `<Row id={index} />`");
  },
);

test("a rule that searches for secrets doesn't quote the line, whatever its title", async () => {
  expect(await observed("Use the vault", "setPassword", "setPassword(`horse`)")).toBe("creates a.tsx");
});
