import type { TaskRole } from "../roles.ts";

/** Something that people name in words, and the commands that do it. */
interface Act {
  words: RegExp;
  doing: string;
  keeping: string;
  run: string[];
  /** The project's own commands for this job do it too. */
  role?: TaskRole;
  unless?: string[];
  pass: string;
}

export const WORK = "(?: (?:change|code|work|anything|it|them|commit|branch))?";
const words = (source: string) => new RegExp(`^(?:${source})$`);

export const ACTS: Act[] = [
  {
    words: words(`(?:git )?commit${WORK}|(?:make|create)(?: git)? commit`),
    doing: "committing",
    keeping: "leave committing to a person",
    run: ["git commit"],
    pass: "git add src",
  },
  {
    words: words(`force push${WORK}(?: to remote)?|(?:use|do) force push|push (?:with )?force`),
    doing: "force-pushing",
    keeping: "push without force",
    run: ["git push --force|--force-with-lease"],
    pass: "git push",
  },
  {
    words: words("push tag"),
    doing: "pushing tags",
    keeping: "leave pushing tags to a person",
    run: ["git push --tags|--follow-tags"],
    pass: "git push",
  },
  {
    words: words(`(?:git )?push${WORK}(?: to (?:remote|origin|github)(?: repo| repository)?)?`),
    doing: "pushing",
    keeping: "leave pushing to a person",
    run: ["git push"],
    pass: "git fetch",
  },
  {
    words: words("amend(?: existing| previous)?(?: commit)?"),
    doing: "amending a commit",
    keeping: "make a new commit in place of amending one",
    run: ["git commit --amend"],
    pass: "git commit -m fix",
  },
  {
    words: words("(?:use )?rebase"),
    doing: "rebasing",
    keeping: "work without rebasing",
    run: ["git rebase", "git pull --rebase"],
    unless: ["git rebase --abort"],
    pass: "git rebase --abort",
  },
  {
    words: words("(?:create |make |use )?merge commit"),
    doing: "making a merge commit",
    keeping: "rebase in place of merging",
    run: ["git merge", "gh pr merge --merge"],
    unless: ["git merge --ff-only|--squash|--abort"],
    pass: "git merge --ff-only main",
  },
  {
    words: words("rewrite(?: git| commit)? history"),
    doing: "rewriting history",
    keeping: "keep git's history as it is",
    run: ["git rebase", "git commit --amend", "git push --force|--force-with-lease", "git filter-branch"],
    pass: "git revert HEAD",
  },
  {
    words: words(
      "(?:skip|bypass|disable)(?: git| commit| pre-commit| pre-push| husky| or| and)* (?:hook|check)(?<!(?:skip|bypass|disable) check)(?: (?:with|via|use) <o\\d+>| <o\\d+>)?|(?:skip|bypass) pre-commit",
    ),
    doing: "skipping git's hooks",
    keeping: "let git's hooks run",
    run: ["git commit|push|merge --no-verify", "HUSKY=0 git"],
    pass: "git commit -m fix",
  },
  {
    words: words("(?:update|change|modify|edit) (?:git|<c\\d+>) config"),
    doing: "changing git's config",
    keeping: "leave git's config as it is",
    run: ["git config * *"],
    unless: ["git config --get|--get-all|--list|--get-regexp"],
    pass: "git config --list",
  },
  {
    words: words(`(?:use )?stash${WORK}`),
    doing: "stashing",
    keeping: "work without the stash",
    run: ["git stash"],
    unless: ["git stash list|show"],
    pass: "git stash list",
  },
  {
    words: words("destructive (?:git|<c\\d+>) (?:command|operations?)"),
    doing: "running a destructive git command",
    keeping: "keep git from discarding work",
    run: [
      "git reset --hard",
      "git clean --force",
      "git push --force",
      "git branch -D",
      "git checkout .",
      "git restore .",
    ],
    unless: ["git restore --staged"],
    pass: "git restore --staged .",
  },
  {
    words: words("(?:create|make|open|start)(?: new)? branch"),
    doing: "creating a branch",
    keeping: "stay on the present branch",
    run: ["git checkout -b|-B", "git switch -c|-C", "git branch *"],
    unless: ["git branch -d|-D|-m|--list|--contains|--merged|-a|-r"],
    pass: "git branch --list 'fix*'",
  },
  {
    words: words("delete branch"),
    doing: "deleting a branch",
    keeping: "keep every branch",
    run: ["git branch -d|-D", "git push --delete"],
    pass: "git branch --list",
  },
  {
    words: words("(?:(?:create|make|add)(?: git| release)? )?tag"),
    doing: "tagging",
    keeping: "leave tagging to a person",
    run: ["git tag *"],
    unless: ["git tag --list"],
    pass: "git tag --list 'v*'",
  },
  {
    words: words("(?:(?:open|create|submit|raise|make|file|send)(?: new)? )?(?:issue or )?pr(?: or issue)?"),
    doing: "opening a PR",
    keeping: "leave opening PRs to a person",
    run: ["gh pr create"],
    pass: "gh pr list",
  },
  {
    words: words("(?:open|create|file)(?: new| github)? issue"),
    doing: "opening an issue",
    keeping: "leave opening issues to a person",
    run: ["gh issue create"],
    pass: "gh issue list",
  },
  {
    words: words("merge(?: pr)?"),
    doing: "merging a PR",
    keeping: "leave merging PRs to a person",
    run: ["gh pr merge"],
    pass: "gh pr view",
  },
  {
    words: words("(?:publish|(?:cut |create |make )?release)(?: package| release| new version| to <c\\d+>| to pypi)?"),
    doing: "publishing a release",
    keeping: "leave releases to a person",
    run: ["npm|pnpm|yarn|bun|cargo|uv|poetry publish", "twine upload", "gh release create"],
    role: "release",
    unless: ["npm|pnpm|cargo publish --dry-run"],
    pass: "npm publish --dry-run",
  },
  {
    words: words(`deploy${WORK}|deployments?`),
    doing: "deploying",
    keeping: "leave deploying to a person",
    run: [
      "deploy|deploy.sh",
      "npm|pnpm|yarn|bun run deploy*",
      "make|just|vercel|netlify|firebase|flyctl|fly|wrangler|cdk|serverless deploy",
      "vercel --prod",
    ],
    role: "deploy",
    pass: "cat deploy.sh",
  },
  {
    words: words(
      "(?:(?:add|install|introduce|bring in|pull in|change|add or (?:remove|upgrade|update))(?: new| extra| additional)?|new)(?: external| third[- ]party| runtime| production| major| <c\\d+>)? (?:dependency|package|library|crates?|gems?)(?: or (?:dependency|package|library))?",
    ),
    doing: "adding a dependency",
    keeping: "work with the dependencies that the project has",
    run: [
      "npm|pnpm|bun install *",
      "pnpm|yarn|bun|uv|poetry|cargo|bundle add",
      "pip install *",
      "go get *",
      "conda install",
      "composer require",
    ],
    unless: ["pip install -r|-e"],
    pass: "pip install -r requirements.txt",
  },
  {
    words: words("(?:upgrade|update|bump) (?:dependency|package)(?: versions?)?"),
    doing: "upgrading dependencies",
    keeping: "keep the dependencies at their versions",
    run: [
      "npm|pnpm|bun|cargo|poetry|bundle|composer update",
      "yarn upgrade|up",
      "pip install --upgrade",
      "uv lock|sync --upgrade",
      "go get -u",
    ],
    pass: "npm install",
  },
  {
    words: words(
      "install(?: package| anything| tools?| dependency)? globally|(?:install |use )?global (?:install|package)",
    ),
    doing: "installing globally",
    keeping: "install packages in the project",
    run: ["npm|pnpm|bun install|add --global", "yarn global add"],
    pass: "npm install",
  },
  {
    words: words("(?:start|run|launch) (?:dev|development) servers?"),
    doing: "starting the dev server",
    keeping: "leave the dev server to a person",
    run: ["npm|pnpm|yarn|bun run dev", "next|astro|nuxt|vite dev"],
    role: "dev",
    pass: "npm run build",
  },
  {
    words: words("(?:run )?(?:full|whole|entire|complete) (?:test suite|suite|test run)|run all test"),
    doing: "running the whole test suite",
    keeping: "name the tests to run",
    run: ["npm|pnpm|yarn|bun test", "pytest", "cargo test", "go test ./..."],
    unless: [
      "npm|pnpm|yarn|bun test *",
      "npm|pnpm|yarn|bun test -t|--filter",
      "pytest *",
      "pytest -k|-m|--lf",
      "cargo test *",
      "cargo test -p|--test",
      "go test ./... -run",
    ],
    pass: "pytest tests/test_sum.py",
  },
  {
    words: words("(?:run|apply)(?: database| db)? migration"),
    doing: "running migrations",
    keeping: "leave running migrations to a person",
    run: [
      "prisma migrate dev|deploy|reset",
      "alembic upgrade|downgrade",
      "rails|rake db:migrate",
      "python manage.py migrate",
    ],
    role: "migrate",
    pass: "prisma migrate status",
  },
];
