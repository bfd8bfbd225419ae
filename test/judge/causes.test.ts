import { expect, test } from "vitest";
import { plainCause } from "../../src/model/failures.ts";

test.each([
  ["429 Rate limit reached: Limit 6000, Used 402. Upgrade at https://example.com/settings/billing", "is over its rate"],
  ["413 Request too large on tokens per minute (TPM). Upgrade at https://example.com/billing", "is over its rate"],
  ["Rate limit reached. Add a payment method for a higher one.", "is over its rate"],
  ["429 RESOURCE_EXHAUSTED: check your plan and billing details.", "is over its rate"],
  ["429 insufficient_quota: check your plan and billing details.", "is out of credit"],
  ["400 Your credit balance is too low.", "is out of credit"],
  ["402 Payment Required", "is out of credit"],
])("%s", (said, cause) => {
  expect(plainCause(said).slice(0, cause.length)).toBe(cause);
});
