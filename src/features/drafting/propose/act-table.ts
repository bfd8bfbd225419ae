import type { TaskRole } from "../roles.ts";

/** Something that people name in words, and the commands that do it. */
interface Act {
  words: RegExp;
  doing: string;
  title: string;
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
    title: "Never commit",
    run: ["git commit"],
    pass: "git add src",
  },
  {
    words: words(`force push${WORK}(?: to remote)?|(?:use|do) force push|push (?:with )?force`),
    doing: "force-pushing",
    title: "Never force-push",
    run: ["git push --force|--force-with-lease"],
    pass: "git push",
  },
  {
    words: words("push tag"),
    doing: "pushing tags",
    title: "Never push tags",
    run: ["git push --tags|--follow-tags"],
    pass: "git push",
  },
  {
    words: words(`(?:git )?push${WORK}(?: to (?:remote|origin|github)(?: repo| repository)?)?`),
    doing: "pushing",
    title: "Never push",
    run: ["git push"],
    pass: "git fetch",
  },
  {
    words: words("amend(?: existing| previous)?(?: commit)?"),
    doing: "amending a commit",
    title: "Never amend a commit",
    run: ["git commit --amend"],
    pass: "git commit -m fix",
  },
  {
    words: words("(?:use )?rebase"),
    doing: "rebasing",
    title: "Never rebase",
    run: ["git rebase", "git pull --rebase"],
    unless: ["git rebase --abort"],
    pass: "git rebase --abort",
  },
  {
    words: words("(?:create |make |use )?merge commit"),
    doing: "making a merge commit",
    title: "Never make a merge commit",
    run: ["git merge", "gh pr merge --merge"],
    unless: ["git merge --ff-only|--squash|--abort"],
    pass: "git merge --ff-only main",
  },
  {
    words: words("rewrite(?: git| commit)? history"),
    doing: "rewriting history",
    title: "Never rewrite git's history",
    run: ["git rebase", "git commit --amend", "git push --force|--force-with-lease", "git filter-branch"],
    pass: "git revert HEAD",
  },
  {
    words: words(
      "(?:skip|bypass|disable)(?: git| commit| pre-commit| pre-push| husky| or| and)* (?:hook|check)(?<!(?:skip|bypass|disable) check)(?: (?:with|via|use) <o\\d+>| <o\\d+>)?|(?:skip|bypass) pre-commit",
    ),
    doing: "skipping git's hooks",
    title: "Never skip git's hooks",
    run: ["git commit|push|merge --no-verify", "HUSKY=0 git"],
    pass: "git commit -m fix",
  },
  {
    words: words("(?:update|change|modify|edit) (?:git|<c\\d+>) config"),
    doing: "changing git's config",
    title: "Never change git's config",
    run: ["git config * *"],
    unless: ["git config --get|--get-all|--list|--get-regexp"],
    pass: "git config --list",
  },
  {
    words: words(`(?:use )?stash${WORK}`),
    doing: "stashing",
    title: "Never stash changes",
    run: ["git stash"],
    unless: ["git stash list|show"],
    pass: "git stash list",
  },
  {
    words: words("destructive (?:git|<c\\d+>) (?:command|operations?)"),
    doing: "running a destructive git command",
    title: "Never run a destructive git command",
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
    title: "Never create a branch",
    run: ["git checkout -b|-B", "git switch -c|-C", "git branch *"],
    unless: ["git branch -d|-D|-m|--list|--contains|--merged|-a|-r"],
    pass: "git branch --list 'fix*'",
  },
  {
    words: words("delete branch"),
    doing: "deleting a branch",
    title: "Never delete a branch",
    run: ["git branch -d|-D", "git push --delete"],
    pass: "git branch --list",
  },
  {
    words: words("(?:create|make|add)(?: git| release)? tag"),
    doing: "tagging",
    title: "Never create a tag",
    run: ["git tag *"],
    unless: ["git tag --list"],
    pass: "git tag --list 'v*'",
  },
  {
    words: words("(?:(?:open|create|submit|raise|make|file|send)(?: new)? )?(?:issue or )?pr(?: or issue)?"),
    doing: "opening a PR",
    title: "Never open a PR",
    run: ["gh pr create"],
    pass: "gh pr list",
  },
  {
    words: words("(?:open|create|file)(?: new| github)? issue"),
    doing: "opening an issue",
    title: "Never open an issue",
    run: ["gh issue create"],
    pass: "gh issue list",
  },
  {
    words: words("merge(?: pr)?"),
    doing: "merging a PR",
    title: "Never merge a PR",
    run: ["gh pr merge"],
    pass: "gh pr view",
  },
  {
    words: words("(?:publish|(?:cut |create |make )?release)(?: package| release| new version| to <c\\d+>| to pypi)?"),
    doing: "publishing a release",
    title: "Never publish a release",
    run: ["npm|pnpm|yarn|bun|cargo|uv|poetry publish", "twine upload", "gh release create"],
    role: "release",
    unless: ["npm|pnpm|cargo publish --dry-run"],
    pass: "npm publish --dry-run",
  },
  {
    words: words(`deploy${WORK}|deployments?`),
    doing: "deploying",
    title: "Never deploy",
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
    title: "Never add a dependency",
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
    title: "Never upgrade dependencies",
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
    title: "Never install packages globally",
    run: ["npm|pnpm|bun install|add --global", "yarn global add"],
    pass: "npm install",
  },
  {
    words: words("(?:start|run|launch) (?:dev|development) servers?"),
    doing: "starting the dev server",
    title: "Never start the dev server",
    run: ["npm|pnpm|yarn|bun run dev", "next|astro|nuxt|vite dev"],
    role: "dev",
    pass: "npm run build",
  },
  {
    words: words("(?:run )?(?:full|whole|entire|complete) (?:test suite|suite|test run)|run all test"),
    doing: "running the whole test suite",
    title: "Never run the whole test suite",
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
    title: "Never run migrations",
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
