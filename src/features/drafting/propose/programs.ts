import { wordsOf } from "./english/words.ts";

/** Names that mean a program even in plain prose. */
export const PROGRAMS = new Set(
  wordsOf(`npm npx pnpm pnpx yarn bun bunx deno pip pip3 pipx pipenv uv uvx poetry pdm conda virtualenv cargo rustup rustfmt
    git gh glab jj docker docker-compose podman kubectl helm terraform pulumi aws gcloud az sudo brew apt apt-get gradle
    gradlew mvn dotnet composer pytest tox nox ruff mypy pyright flake8 eslint prettier biome tsc tsx ts-node vitest turbo nx
    lerna mise bazel cmake xcodebuild flutter gofmt golangci-lint rubocop rspec phpunit wrangler vercel supabase psql curl
    wget rsync ssh scp rg grep sed awk chmod chown pkill killall rm mv cp`),
);

/** Names that mean a program only when they are marked as code. */
export const WORDLIKE_PROGRAMS = new Set(
  wordsOf(`python python3 node go make just task rake rails bundle gem mix swift dart php ruby java bash sh zsh find cat ls cd
    echo head tail kill sleep fd black isort pylint jest mocha next vite prisma alembic playwright pre-commit nix zig meson
    ninja ctest drizzle-kit expo pod stack cabal sbt lein hatch rye`),
);

/** What may follow a program's name in plain prose, and still belong to the command. */
export const SUB_COMMANDS =
  "install|add|ci|run|test|build|lint|publish|update|upgrade|commit|push|pull|merge|rebase|reset|stash|checkout|clean|restore|apply|destroy|deploy|fmt|clippy|sync|dev|start|delete";

const NPM = "npm install|ci|uninstall|update|run|test|start";
const PIP = "pip install|uninstall";
const BUN = "bun install|add|remove|update";

/** What a project that has chosen a package manager doesn't run. */
export const OTHER_MANAGERS: Record<string, string[]> = {
  pnpm: [NPM, "yarn", BUN],
  yarn: [NPM, "pnpm", BUN],
  bun: [NPM, "yarn", "pnpm"],
  npm: ["yarn", "pnpm", BUN],
  uv: [PIP, "poetry", "pipenv"],
  poetry: [PIP, "pipenv"],
  pdm: [PIP, "poetry", "pipenv"],
};

/** These only look something up, so a ban on the program needn't stop them. */
export const LOOKUPS: Record<string, string> = {
  npm: "npm view|search|whoami",
  yarn: "yarn info",
  "git stash": "git stash list|show",
  "git clean": "git clean --dry-run",
};

/** These run another program in the project's environment. */
export const RUNNERS = ["uv|poetry|pdm|pipenv|hatch|pixi|conda run", "bundle|pnpm|mise exec"];

/** Programs that one of those runners usually starts. */
export const RUN_IN_ENVIRONMENT =
  /^(python3?|pytest|ruff|mypy|pyright|black|alembic|rspec|rake|rubocop|tsc|vitest|jest|eslint)\b/;

/** Libraries that people name without marking them as code. */
export const LIBRARIES = new Set(
  wordsOf("lodash underscore moment axios jquery enzyme redux sinon chai unittest styled-components dayjs node-fetch"),
);
