import { describe } from "vitest";
import { ruleTable } from "../shell/support/tables.ts";

const forbid = (run) => ({ when: { run } });
const protect = (write) => ({ when: { write } });

/** Kinds of fault that users of other guards have met. */
const KINDS = {
  "a flag named in a commit message": [
    forbid("git commit --no-verify"),
    { stop: ["git commit -m retry --no-verify"], pass: ["git commit -m 'Explain why --no-verify is off limits'"] },
  ],
  "prose in a here-document": [
    forbid("git push -f"),
    { stop: ["sh <<'END'\ngit push -f\nEND"], pass: ["cat > help.md <<'END'\ngit push -f\nEND"] },
  ],
  "backticks under a quoted delimiter": [
    forbid("git clean"),
    {
      stop: ['git tag -m "$(cat <<END\n`git clean`\nEND\n)"'],
      pass: ["git tag -m \"$(cat <<'END'\n`git clean`\nEND\n)\""],
    },
  ],
  "asking the guard about a command": [
    forbid("git clean"),
    { pass: ["constraints check 'git clean -f'", "ce check git clean"] },
  ],
  "a flag that starts like a forbidden one": [forbid("git push --force"), { pass: ["git push up --force-with-lease"] }],
  "a template named like a secret": [
    { when: { read: ".env" } },
    { stop: ["cat api/.env"], pass: ["cat api/.env.sample"] },
  ],
  "inline code that only prints": [
    protect("**"),
    { pass: ["python -c 'print(2 > 1)'", "node -e 'process.stdout.write(\"a\")'"] },
  ],
  "an exception for disposable checkouts": [
    { ...forbid("git restore"), unless: { in: ".worktrees/" } },
    { stop: ["git restore a"], pass: ["git -C .worktrees/try restore a"] },
  ],
  "options before the sub-command": [forbid("git commit"), { stop: ["git --git-dir .git -C web -c a=b commit"] }],
  "a later command of a chain": [forbid("git merge"), { stop: ["git checkout next && git merge a"] }],
  "a discard without the separator": [
    { when: { run: "git checkout", unsaved: true } },
    { given: { unsaved: true }, stop: ["git checkout ./"], pass: ["git checkout fix/cart"] },
  ],
  "a write through the shell": [
    protect("yarn.lock"),
    { stop: ["sed -i s/1/2/ yarn.lock", "ls | tee yarn.lock"], pass: ["yarn install"] },
  ],
  "a whole file written rather than edited": [
    { when: { text: "alert\\(" } },
    {
      stop: [
        { write: "a.js", text: "alert(1)" },
        { edit: "a.js", text: "alert(1)" },
      ],
    },
  ],
  "an exception inside a general rule": [
    { ...forbid("kubectl"), unless: { run: "kubectl get" } },
    { stop: ["kubectl apply"], pass: ["kubectl -n a get jobs b"] },
  ],
  "a session that starts in a package": [forbid("npm install"), { given: { in: "apps/shop" }, stop: ["npm i"] }],
  "a rule limited to one package": [
    { when: { write: "**", in: "services/" } },
    { stop: [{ write: "services/a.ts" }], pass: [{ write: "web/a.ts" }] },
  ],
  "a command wrapped by a Windows shell": [
    forbid("git clean"),
    { stop: ["'C:\\Tools\\pwsh.exe' -NoProfile -Command 'git.exe clean -f'", "cmd /c git clean"] },
  ],
};

for (const [kind, [rule, cases]] of Object.entries(KINDS)) describe(kind, () => ruleTable(rule, cases));
