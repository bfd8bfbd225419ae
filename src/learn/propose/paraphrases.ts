/** Other ways of saying what the forms read. Each is applied in turn to a clause. */
const PARAPHRASES: [RegExp, string][] = [
  [/\b(ahead of|by the time|prior to|comes? before)\b/g, "before"],
  [/^(never|do not) forget to /, ""],
  [/^(unless [^,]+|without [^,]+) , (.+)/, "$2 $1"],
  [/^(leave out|omit|steer clear of|stay away from|hold off on|do without) /, "never "],
  [/^(never|do not) (reach for|resort to|go to|fall back (on|to)) /, "never use "],
  [/^no (.+) left (?:behind|in (?:the )?(?:commit|code))$/, "never leave $1"],
  [/^hand off (?=<p)/, "never edit "],
  [/^(migration|<p\d+>) is append-only$/, "never edit existing $1"],
  [
    /^(?:generate \w+ lives? in )?(.+?)(?: is [^,]+)? and (?:(?:must|should) (?:not|never)|is (?:not|never) to) be (edit|modify|change|touch|commit)\b/,
    "never $2 $1",
  ],
  [/^nothing (?:in|under) (.+?) (?:may|can|should) (import|use|call) (.+)/, "never $2 $3 in $1"],
  [/^(?:use )?(?:only name export|name export only)$/, "never use default export"],
  [
    /^(?:use )?(?:only function(?:al)? component|function(?:al)? component(?: and hook)? only)$/,
    "never use class component",
  ],
  [
    /^(?:i|the user|a human) (?:will )?(?:handles?|do) (?:all )?(?:<c\d+> )?(commit|push|commit and push)$/,
    "ask before $1",
  ],
  [/^(?:the )?(?:work|task|session) is not (?:complete|done|finish) until /, "never finish until "],
  [
    /^(?:never|do not) (?:finish|stop|end)\b.*\b(?:uncommitted|dirty)\b.*|^(?:never|do not) leave .*\buncommitted\b(?: change| work)?$/,
    "commit before finish",
  ],
  [
    /^(?:always )?(?:verify|validate|check|test) (?:all |your |the |every )*(?:change|work)(?: you make)? (?:with |by run )?(<c.*>)$/,
    "run $1 after change code",
  ],
  [/^(?:always )?(update <p\d+>) (?:with|for|on) (?:every|each|any) change$/, "$1 after change code"],
  [/^(?:always )?(read <p\d+>(?: and <p\d+>)?) first$/, "$1 before start"],
  [/^(?:all )?pr (?:always )?go (?:against|to|into) /, "pr target "],
  [/^change (?:reach|go to|land on) (\S+) only (?:through|via|by) (?:an? )?pr$/, "never push to $1"],
  [/^(stay|keep) out of (.+?)( ,)?(?= unless|$)/, "never edit $2"],
  [/^leave (.+) (alone|untouched|unchanged|as (it |they )?is)\b/, "never edit $1"],
  [/^treat (.+) as (read only|immutable|frozen)\b/, "never edit $1"],
  [/^(.+) is prefer (?:to|over) (.+)/, "use $1 , not $2"],
  [/^nothing (?:is|gets) (?:ever )?(commit|push) /, "never $1 "],
  [
    /^(main|master|<w\d+>) (?:never (?:takes|gets|receives|accepts)|(?:takes|gets|receives|accepts) no|is off limits (?:for|to)) (?:an? )?(?:direct )?(push|commit)$/,
    "never $2 to $1",
  ],
  [/^(?:nobody|no one) (?:ever |may |should )?(?=edit|touch|change|modify|run|commit|push|force)/, "never "],
  [/^(?:reach for|stick (?:to|with)) (?=<)/, "use "],
  [
    /^(<p\d+>) (?:only change|change only|is only (?:change|update)|is (?:change|update) only) (?:through|via|by|with) (?:run )?<c\d+>$/,
    "never edit $1",
  ],
  [
    /^[a-z ]+ is (?:always )?\w+ (?:with|via|through|use) (<c\d+>) , (?:never|not) (?:with |via )?(?=<c)/,
    "use $1 , not ",
  ],
  [/^(python|<[cw]\d+>) (?:is )?always (?:run|invoke) (?=through|via|with)/, "always run $1 "],
  [
    /^(?:leave (.+) to (?:me|the user|a human)|(.+) is (?:(?:the user|a human|my) (?:job|call|responsibility)|for humans only))$/,
    "ask before $1$2",
  ],
  [/^(ask(?: \w+){0,3}) if you (?:want|need) to /, "$1 before "],
  [/^(?:an? )?(commit|push) is only (?:make|done|allow) /, "$1 only "],
  [/^(?:every|each) (?:code )?change (?:must )?end with (?:run )?(<c.*>)$/, "run $1 after change code"],
  [/^(?:start|begin) (?:every|each|an?) (?:task|session) by (.+)/, "$1 before start"],
  [
    /^((?:when|whenever|if|after) .+) , (<p\d+>) (?:must|should|need to|have to) (?:also )?be update\b/,
    "$1 , update $2",
  ],
  [
    /^(?:always )?(?:keep your branch [a-z ]*)?rebase(?: it)?(?: ,)? (?:not|never|instead of|rather than) (?:by )?merge$/,
    "no merge commit",
  ],
  [/^(.+?) (?:must |should )?stays? out of (?:commit|<c\d+>|version control)$/, "never commit $1"],
  [
    /^(?!there )(.+?) (?:must |should )?(?:contain|gets?|end up with|have|takes?|carry|carries|use) no (?!place |(?:direct )?(?:commit|push)$)(.+)/,
    "never use $2 in $1",
  ],
  [/^(<[co]\d+>) is off limits\b/, "never run $1"],
  [/^(.*<c\d+>.*?) (?:always|must) go (?:through|via) (<c\d+>)$/, "always run $1 through $2"],
  [/^(?:always )?(?:finish|end) (?:an?|each|every) task (?:with|by run) (.+)/, "run $1 before finish"],
  [/^(?:every|each) (?:task|session) (?:must |should )?(?:begins?|start) (?:with|by) (.+)/, "$1 before start"],
  [/^(?:at the start of (?:an?|each|every) \w+ , |start by |first , )(read [^,]+?)(?: before .*)?$/, "$1 before start"],
  [/\bin preference to\b/, "instead of"],
  [/^(<\w\d+>) over (<\w\d+>)/, "use $1 , not $2"],
  [/^(.+?) (?:is|stays?) free of (.+)/, "never use $2 in $1"],
  [
    /^(.+?) (?:always )?(?:is|comes?) .* and (?:is )?(?:not|never) (edit|write|change|modify)( by hand| manually)$/,
    "never edit $1",
  ],
  [
    /^(.+?) is (?:not|never) (?:to be )?(use|run|call|set|edit|import)\b(?! (?:for|in|when|as|by (?!hand)))/,
    "never $2 $1",
  ],
  [/^(?:never|not) to be (run|use)\b/, "never $1"],
  [/^(.+?) (?:may|can|must|should|is) (?:only )?(?:be )?(run|create|edit|change|modify|use) only /, "$2 $1 only "],
  [/^(?:an? )?(commit|push|deploy)(?: <c\d+>)?(?: happens?)? only /, "$1 only "],
  [
    /^(<c\d+>.*?) (?:always|must|must always) (?:takes?|gets?|carry|include|have|need) (<o\d+>)$/,
    "always run $1 with $2",
  ],
  [
    /^(?:the |all |your |new )*(?:code|change) (?:must|have to|should) pass (?!.*\bbefore\b)(.*<c.*)/,
    "run $1 after change code",
  ],
  [/^(leave|add|use|write|commit|import) no /, "never $1 "],
  [/^(?:never|do not) skip (.+ before .+)/, "run $1"],
  [/^(?:always )?prefix (.*>)(?: command)? with (<\w\d+>)$/, "always run $1 through $2"],
  [
    /^(?:all |any )?(<c\d+>) (?:issue|warning|error)(?: (?:and|or) \w+)? (?:must|should) be (?:resolved|fix|addressed) /,
    "$1 must pass ",
  ],
  [/\b(right|immediately) (?=after|before)/g, ""],
  [/^at the end of (?:an?|each|every) (?:task|session)(?: ,)? (?:you )?(.+)/, "$1 before finish"],
  [/^(?:change|update|edit|keep) [^<]*(<p\d+>) and (<p\d+>) (?:together|in sync)$/, "when you change $1 , update $2"],
  [
    /^(?:always )?(?:use|prefer) (<c\d+>) for (?:all )?(?:ruby|python)(?: cli)? (?:task|command|tools?|script)\b.*/,
    "always run their tools through $1",
  ],
  [/\bas well as\b/g, "and"],
  [/\bwithout having\b/, "without"],
];

export function paraphrased(clause: string): string {
  return PARAPHRASES.reduce((text, [regex, replacement]) => text.replace(regex, replacement), clause);
}
