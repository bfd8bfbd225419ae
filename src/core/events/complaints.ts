const WORD = String.raw`[\s:]+[\x60'"\u2018]?(-{0,2}\w[\w:.-]*)`;
const BAD = "(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such)";

/** Regex sources for a program's complaint about an option or a sub-command. The group is that word. */
export const COMPLAINTS = {
  option: [
    `${BAD} (?:shorthand )?(?:flag|option|switch|argument)s?(?: --(?= ))?${WORD}`,
    `flag provided but not defined${WORD}`,
    `option${WORD}.{0,3} is unknown`,
  ],
  subcommand: [
    `(?:${BAD} (?:sub-?command|command|task|choice)|no task|missing script|no rule to make target)${WORD}`,
    `(?:command|task)${WORD}.? (?:is )?not (?:found|defined)`,
    `${WORD}.? is not an? [\\w-]+ command`,
  ],
};

/** The words that an error calls an unknown sub-command. */
export function unknownSubcommandsIn(error: string): string[] {
  const named = (source: string) => new RegExp(source, "i").exec(error)?.[1]?.replace(/[.:]$/, "") ?? [];
  return error ? COMPLAINTS.subcommand.flatMap(named) : [];
}
