import { InputError } from "../core/errors.ts";
import type { Skill } from "../hosts/setup.ts";
import texts from "./skills.generated.json" with { type: "json" };

export const SKILLS: Skill[] = Object.entries(texts as Record<string, string>).map(([name, text]) => ({
  name,
  text,
  description: /^description: (.*)/m.exec(text)?.[1] ?? name,
  body: text.replace(/^---\n.*?\n---\n/s, ""),
}));

/** A skill's instructions, without its front matter and our mark. */
export function skillInstructions(name: string): string {
  const skill = SKILLS.find((each) => each.name === name);
  if (!skill)
    throw new InputError(`Unknown skill "${name}". The skills are: ${SKILLS.map((each) => each.name).join(", ")}.`);
  return skill.body
    .replace(/^<!--.*-->\n/, "")
    .replaceAll("$ARGUMENTS", "WORDS")
    .trim();
}
