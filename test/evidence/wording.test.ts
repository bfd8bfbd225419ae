import { expect, test } from "vitest";
import { actionInWords } from "../../src/core/verdict/wording.ts";

test.each([
  [{ read: ["docs/", "!docs/old/", "README.md"] }, "read docs/ or README.md"],
  [{ run: ["npm|pnpm install *"], in: ["web/"] }, "run `npm install …` in web/"],
  [{ run: ["grep 'a|b'"], text: ["^x"] }, "run `grep 'a|b'` as the rule describes"],
  [{ pattern: ["^a.*b"] }, "do what the rule describes"],
])("advice puts %j without rule syntax", (condition, words) => {
  expect(actionInWords(condition)).toBe(words);
});
