import { type Declaration, slugOf } from "../../core/rule/harness.ts";
import { isBlank, isRuler } from "./lines.ts";
import { type Block, fieldOf, outlineOf } from "./outline.ts";

const SECTIONS = {
  constraints: /\bconstraints?$|^constraints\b/,
  "garbage-collection": /\bgarbage collection\b|^gc( rules)?$/,
  status: /^(harness )?status$/,
  affordances: /^affordances$/,
  background: /^(context|observability|stakeholders|read side filtering|cognitive reservoir)$/,
};
type SectionName = keyof typeof SECTIONS;

export interface Section {
  name?: SectionName;
  /** Its own block, then those under it. */
  blocks: [Block, ...Block[]];
}

export interface HarnessEntry extends Block {
  id: string;
  section: Declaration["section"];
}

export interface HarnessDocument {
  /** False for the many unrelated files of the same name. */
  recognised: boolean;
  sections: Section[];
  entries: HarnessEntry[];
  /** Rules in a section that isn't for rules. */
  strays: Block[];
  /** The line of a comment that is never closed. */
  unclosed?: number;
}

const has = (block: Block, ...keys: string[]) => keys.some((key) => fieldOf(block, key));
const isRule = (block: Block) =>
  ["rule", "whatitchecks", "enforcement", "tool"].filter((key) => has(block, key)).length >= 2 &&
  has(block, "rule", "whatitchecks", "enforcement");
const holdsRules = (name?: SectionName) => name === "constraints" || name === "garbage-collection";

function nameOf({ title }: Block): SectionName | undefined {
  const words = slugOf(title)
    .replace(/^[\d-]+/, "")
    .replaceAll("-", " ");
  return (Object.keys(SECTIONS) as SectionName[]).find((name) => SECTIONS[name].test(words));
}

/** A rule may have a `##` heading, as its section does, so only a heading that isn't a rule can start a section. */
function sectionsOf(blocks: Block[]): Section[] {
  const sections: Section[] = [];
  for (const block of blocks) {
    const last = sections.at(-1);
    const name = isRule(block) ? undefined : nameOf(block);
    const inside = holdsRules(last?.name) && (isRule(block) || has(block, "rule", "whatitchecks"));
    const depth = last?.blocks[0].level ?? 1;
    const starts = block.level <= Math.max(2, depth) ? !inside : name !== undefined && depth === 1 && !last?.name;
    if (last && !starts) last.blocks.push(block);
    else sections.push({ name, blocks: [block] });
  }
  return sections;
}

function sectionOf(block: Block, name?: SectionName): HarnessEntry["section"] {
  if (has(block, "rule") && has(block, "scope")) return "constraints";
  return name === "garbage-collection" || has(block, "whatitchecks") ? "garbage-collection" : "constraints";
}

function isUnwritten({ name, blocks }: Section): boolean {
  return (
    name === "constraints" && blocks.length === 1 && blocks[0].body.every((line) => isBlank(line) || isRuler(line))
  );
}

export function documentOf(text: string): HarnessDocument {
  const { blocks, unclosed } = outlineOf(text);
  const sections = sectionsOf(blocks);
  const entries: HarnessEntry[] = [];
  const strays: Block[] = [];
  const ids = new Set<string>();
  const copies = new Map<string, number>();
  for (const { name, blocks: members } of sections) {
    for (const [index, block] of members.entries()) {
      const isGroup = !has(block, "rule", "whatitchecks") && (members[index + 1]?.level ?? 0) > block.level;
      const isDetail = block.level > (entries.at(-1)?.level ?? 6) && members[index - 1]?.fields.length !== 0;
      if (!isRule(block) && (!holdsRules(name) || index === 0 || isGroup || isDetail)) continue;
      if (name && !holdsRules(name)) {
        strays.push(block);
        continue;
      }
      const slug = slugOf(block.title);
      let [id, copy] = [slug, copies.get(slug) ?? 1];
      while (ids.has(id)) id = `${slug}-${++copy}`;
      ids.add(id);
      copies.set(slug, copy);
      entries.push({ ...block, id, section: sectionOf(block, name) });
    }
  }
  const recognised =
    blocks.some(isRule) ||
    sections.some(isUnwritten) ||
    /^\s*$|<!--\s*template-version:|^constraints enforced:/i.test(text) ||
    entries.some((entry) => has(entry, "rule"));
  return { recognised, sections, entries: recognised ? entries : [], strays, unclosed };
}
