import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { isWithin, relativePath } from "../core/paths.ts";
import { slugOf } from "../core/rule/harness.ts";
import { attempt } from "../facts/disk.ts";
import { readIfThere, writeAtomically } from "../files/text.ts";
import type { Project } from "../project/project.ts";
import { PACKAGE, packedCopy } from "./packed-copy.ts";

export interface WorkflowChange {
  /** From the top of the checkout. */
  file: string;
  /** `kept`: a different file of that name was left alone. */
  state: "written" | "unchanged" | "kept";
  /** The copy of this package that the workflow installs, where the project doesn't depend on it. */
  package?: string;
}

/** The package's name in the npm registry isn't ours, so a workflow never fetches it from there. */
const COPY = `.github/${PACKAGE}/package.tgz`;

/** Lockfile → what installs the project's tools from it. */
const INSTALLS = {
  "package-lock.json": "npm ci",
  "pnpm-lock.yaml": "corepack enable && pnpm install --frozen-lockfile",
  "yarn.lock": "corepack enable && yarn install --frozen-lockfile",
};

/** Whether installing from the lockfile brings this package. A link to a global install doesn't reach CI. */
function isDependency(root: string, top: string): boolean {
  const { dependencies, devDependencies } =
    attempt(() => JSON.parse(readIfThere(join(root, "package.json")).trim())) ?? {};
  const source = { ...dependencies, ...devDependencies }[PACKAGE];
  const path = /^(?:file:|link:|(?=[./]))(.*)/.exec(source)?.[1];
  if (path && !isWithin(top, resolve(root, path)))
    throw new InputError(
      `No workflow was written: package.json takes ${PACKAGE} from ${path}, which CI won't have. Move its tarball into the repository, install it from there, and run this again.`,
    );
  return source !== undefined && existsSync(join(root, "node_modules/.bin/constraints"));
}

function workflowText(folder: string, install: string | undefined, isLocal: boolean): string {
  const audit = `${isLocal ? "npx --no -- " : ""}constraints audit --trust --format github`;
  const steps = [install, !isLocal && `npm install --global --ignore-scripts "$GITHUB_WORKSPACE/${COPY}"`];
  const defaults = folder && `    defaults:\n      run:\n        working-directory: ${JSON.stringify(folder)}\n`;
  return `# Written by \`constraints init --ci\`, which never overwrites edits.
name: Constraints

on:
  pull_request:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

# --trust runs the commands that a pull request's own rules name, so give this job no secret and no write access.
permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
${defaults}    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
${steps.map((step) => (step ? `      - run: ${step}\n` : "")).join("")}      # Install any other tool that the rules run here.
      - name: Audit the pull request
        if: github.event_name == 'pull_request'
        env:
          BASE: \${{ github.base_ref }}
        run: ${audit} --scope pr --since "origin/$BASE"
      - name: Run the weekly audit
        if: github.event_name != 'pull_request'
        run: ${audit} --scope weekly
`;
}

export function writeWorkflow(project: Project): WorkflowChange {
  const { root, checkout } = project;
  const top = checkout?.root ?? root;
  const folder = relativePath(top, root);
  if (folder.includes("${{")) throw new InputError(`GitHub would evaluate the folder name ${folder}. Rename it first.`);
  const file = `.github/workflows/constraints${folder && `-${slugOf(folder)}`}.yml`;
  const install = Object.entries(INSTALLS).find(([lockfile]) => existsSync(join(root, lockfile)))?.[1];
  const path = join(top, file);
  const text = workflowText(folder, install, install !== undefined && isDependency(root, top));
  const old = existsSync(path) ? readIfThere(path).replaceAll("\r\n", "\n") : undefined;
  const needsCopy = (old ?? text).includes(COPY);
  if (needsCopy) {
    writeAtomically(join(top, COPY), packedCopy());
    // Most projects ignore tarballs.
    writeAtomically(join(top, dirname(COPY), ".gitignore"), "!*.tgz\n");
  }
  if (old === undefined) writeAtomically(path, text);
  const state = old === undefined ? "written" : old === text ? "unchanged" : "kept";
  return { file, state, package: needsCopy ? COPY : undefined };
}
