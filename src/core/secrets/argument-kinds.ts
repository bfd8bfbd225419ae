// What the arguments of well-known programs are. Nothing is assumed of any other program's.

export interface ArgumentKinds {
  /** How many of its first operands are sub-commands or tasks, whatever they are called. */
  subcommands?: number;
  /** Its operands name files, branches, packages or tests: always, or after one of these sub-commands. */
  names?: true | RegExp;
  /** The options that a name may follow. */
  beforeName?: RegExp;
  /** The sub-commands that a task's name follows, and those that a program follows. */
  beforeTask?: RegExp;
  beforeProgram?: RegExp;
  /** Its long options have one dash. */
  singleDash?: boolean;
  /** A script among its arguments is run with the arguments that follow it. */
  runsScripts?: boolean;
  /** Its arguments may go to a project's own code. */
  passesOn?: boolean;
}

const ANY_OPTION = /^-/;
const BEFORE_NAME =
  /^(--(filter|workspace|package|project|group|features|bin|test|dev|save-dev|global|frozen|silent)|-[DgwFCrUeEsy])$/;
const PACKAGES: ArgumentKinds = {
  subcommands: 1,
  names: /^(i|install|add|remove|rm|uninstall|update|upgrade|get|require|why|info|view|show|test|build|vet|check)$/,
  beforeName: BEFORE_NAME,
  passesOn: true,
};

const TABLE: [programs: string, kinds: ArgumentKinds][] = [
  [
    "cd ls cat head tail wc tree rm rmdir cp mv ln mkdir touch chmod chown which diff stat du tee pwd less file",
    { names: true, beforeName: ANY_OPTION },
  ],
  ["find", { names: true, beforeName: ANY_OPTION, singleDash: true, beforeProgram: /^-(exec|ok)(dir)?$/ }],
  [
    "git",
    {
      subcommands: 1,
      names:
        /^(add|am|apply|bisect|blame|branch|checkout|cherry-pick|clean|clone|commit|diff|fetch|log|ls-[a-z]+|merge(-base)?|mv|pull|push|rebase|reflog|remote|reset|restore|rev-[a-z]+|revert|rm|show|stash|status|submodule|switch|tag|worktree)$/,
      beforeName: /^(?!-[a-z]*m$|-[SGo]$|--(message|grep|push-option)$)/,
    },
  ],
  ["npm pnpm yarn bun composer", { ...PACKAGES, beforeTask: /^run(-script)?$/, beforeProgram: /^(exec|dlx|x)$/ }],
  ["uv poetry pipx pipenv pdm bundle", { ...PACKAGES, beforeProgram: /^(run|exec)$/ }],
  ["pip pip3 dotnet brew apt apt-get gem", PACKAGES],
  ["cargo", { ...PACKAGES, beforeName: new RegExp(`${BEFORE_NAME.source}|^-p$`) }],
  ["go", { ...PACKAGES, singleDash: true, beforeName: /^-(run|v|race|tags|o|u)$/ }],
  [
    `make just task mise rake nx turbo lerna mvn mvnw gradle gradlew deno mix sbt lein stack cabal flutter dart swift zig
    bazel rails django-admin alembic hatch conda nix ng next vite`,
    { subcommands: 1, beforeName: BEFORE_NAME, beforeTask: /^(run|task)$/, passesOn: true },
  ],
  [
    "pytest jest vitest mocha tox tsc eslint prettier biome ruff mypy golangci-lint playwright",
    { names: true, beforeName: /^-[ktmxvqe]+$|^--(write|check|fix|run)$/ },
  ],
  ["gh glab aws az gcloud constraints", { subcommands: 2 }],
  ["docker podman docker-compose kubectl fly flyctl heroku", { subcommands: 1, runsScripts: true }],
  ["terraform tofu", { subcommands: 1, singleDash: true }],
  [
    "helm pulumi vercel netlify wrangler supabase firebase prisma systemctl gsutil jj hg svn rustup nvm",
    { subcommands: 1 },
  ],
  ["ssh", { runsScripts: true }],
  [
    `echo printf grep egrep rg sed awk jq sort curl wget rsync scp tar dd shred truncate kill pkill killall sleep psql
    mysql sqlite3 mongosh redis-cli dropdb`,
    {},
  ],
];

const KINDS = new Map(TABLE.flatMap(([programs, kinds]) => programs.split(/\s+/).map((name) => [name, kinds])));

export const argumentKindsOf = (program: string): ArgumentKinds | undefined => KINDS.get(program);
