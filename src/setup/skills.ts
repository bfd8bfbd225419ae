import type { Skill } from "../hosts/setup.ts";
import texts from "./skills.generated.json" with { type: "json" };

export const SKILLS: Skill[] = Object.entries(texts as Record<string, string>).map(([name, text]) => ({
  name,
  text,
  description: /^description: (.*)/m.exec(text)?.[1] ?? name,
  body: text.replace(/^---\n.*?\n---\n/s, ""),
}));
