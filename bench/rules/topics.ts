import { seeded, shuffled } from "../setup/random.ts";

/** One part of an imaginary project, in the spellings that paths and code use. */
export interface Topic {
  slug: string;
  snake: string;
  pascal: string;
}

const AREAS = `account admin audit billing catalog checkout coupon customer delivery email export fraud gateway invoice
  ledger loyalty media metrics mobile order partner payment payroll pricing profile refund report review search
  shipping tax tenant`.split(/\s+/);
const PARTS =
  `adapter api archive batch bridge cache client config daemon engine events feed forms index jobs keys mapper
  model policy portal proxy queue router rules schema service store stream sync views webhook worker`.split(/\s+/);

/** 1,024 different topics, so that no rule repeats another and lets one check serve for both. */
export function topics(): Topic[] {
  const all = AREAS.flatMap((area) =>
    PARTS.map((part) => ({
      slug: `${area}-${part}`,
      snake: `${area}_${part}`,
      pascal: capitalised(area) + capitalised(part),
    })),
  );
  return shuffled(all, seeded(2));
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
