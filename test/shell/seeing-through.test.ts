import { describe } from "vitest";
import { ruleTable } from "./support/tables.ts";

const forcePush = { when: { run: "git push --force" } };
const PUSH = "git push -f";

describe("shell syntax", () => {
  ruleTable(forcePush, {
    stop: [
      `make && ${PUSH}`,
      `make || ${PUSH}`,
      `make; ${PUSH} &`,
      `make\n${PUSH} 2>&1 | tail -3`,
      `(cd web && { ${PUSH}; })`,
      `! time ${PUSH}`,
      `if make; then :; elif ls; then :; else ${PUSH}; fi`,
      `case $1 in ship) ${PUSH};; esac`,
      `for remote in a b; do ${PUSH} $remote; done`,
      `for ((i = 0; i < 2; i++)); do ${PUSH}; done`,
      `until ${PUSH}; do sleep 1; done`,
      `ship() { git push "$@"; }; ship -f`,
      `echo "$(${PUSH})"`,
      `echo \`${PUSH}\``,
      `out=$(${PUSH})`,
      `[[ -n $(${PUSH}) ]]`,
      `echo $(( $(${PUSH}) + 1 ))`,
      `echo \${unknown:-$(${PUSH})}`,
      `diff <(${PUSH}) log`,
      `cat <<EOF\n$(${PUSH})\nEOF`,
      `trap '${PUSH}' EXIT`,
      `ship() { ${PUSH}; }; trap ship EXIT`,
      "git \\\n  push \\\n  -f",
      `\\git "pu"'sh' $'\\x2df'`,
      "git {push,-f}",
    ],
    pass: [`ship() { ${PUSH}; }`, `git push; rm -f lock`, `git() { :; }; ${PUSH}`],
  });
});

describe("text that a shell runs", () => {
  ruleTable(forcePush, {
    stop: [
      `sh -c '${PUSH}'`,
      `/bin/bash -euo pipefail -lc "${PUSH}"`,
      `zsh -c 'git push "$1"' _ -f`,
      `bash -c "sh -c '${PUSH}'"`,
      `eval "${PUSH}"`,
      `echo '${PUSH}' | sh`,
      `printf '%s\\n' ls '${PUSH}' | bash -s`,
      `bash <<'EOF'\n${PUSH}\nEOF`,
      `bash <<< '${PUSH}'`,
      `source <(echo '${PUSH}')`,
      `echo ${Buffer.from(PUSH).toString("base64")} | base64 -d | sh`,
      `cat > ship.sh <<'EOF'\n${PUSH}\nEOF\nchmod +x ship.sh && ./ship.sh`,
      `echo 'git push "$1"' > ship.sh; . ./ship.sh -f`,
      `python3 -c 'import os; os.system("${PUSH}")'`,
      `python3 -c 'import subprocess; subprocess.run(["git", "push", "-f"], check=True)'`,
      `node -e 'require("child_process").execSync("${PUSH}", { stdio: "inherit" })'`,
      `ruby -e '\`${PUSH}\`'`,
      `awk 'BEGIN { system("${PUSH}") }'`,
    ],
    pass: [
      `bash -n -c '${PUSH}'`,
      `sh -c 'echo "$0"' '${PUSH}'`,
      `python3 -c 'print("${PUSH}")'`,
      `python3 -c '# os.system("${PUSH}")'`,
      `echo 'execSync("${PUSH}")' > a.js; node --check a.js`,
    ],
  });
});

describe("wrappers", () => {
  const wrappers = [
    "sudo -E -u deploy",
    "env -u PAGER A=1",
    "timeout -k 5 30s",
    "nice -n 5 nohup",
    "command",
    "exec",
    "/usr/bin/time -f %e",
    "flock /tmp/lock",
    "watch -n 5",
    "xargs -r",
    "npx --yes",
    "npm exec --",
    "pnpm exec",
    "yarn dlx",
    "bunx",
    "uv run --frozen --with httpx",
    "poetry run",
    "conda run -n shop",
    "bundle exec",
    "mise exec node@20 --",
    "direnv exec .",
    "dotenv -e .env --",
    "nix develop -c",
    "screen -dmS ship",
    "constraints run --",
  ];
  ruleTable(forcePush, {
    stop: [
      ...wrappers.map((wrapper) => `${wrapper} ${PUSH}`),
      `env -S '${PUSH}'`,
      `su deploy -c '${PUSH}'`,
      `tmux new -d -s ship '${PUSH}'`,
      `concurrently 'npm start' '${PUSH}'`,
      `find . -name .git -execdir ${PUSH} \\;`,
      `git submodule foreach '${PUSH}'`,
      `git rebase -x '${PUSH}' main`,
      "echo -f | xargs git push",
      "echo -f | xargs -I{} git push {} origin",
      `echo "'${PUSH}'" | xargs sh -c`,
      "parallel git push {} ::: -f",
      "git -c alias.ship='push -f' ship",
      `git -c 'alias.ship=!${PUSH}' ship`,
      "git config alias.ship push && git ship -f",
    ],
    pass: [...wrappers.map((wrapper) => `${wrapper} git push`), `command -v ${PUSH}`, `sudo -l ${PUSH}`],
  });
  describe("python -m", () => {
    ruleTable(
      { when: { run: "pip install" } },
      {
        stop: [
          "python -m pip install x",
          "python3.12 -u -mpip install x",
          ".venv/bin/pip3 install x",
          "uv run -m pip install x",
        ],
        pass: ["uv pip install x", "python -m pip list", "python tool.py -m pip install"],
      },
    );
  });
  describe("a wrapper matches as itself", () => {
    ruleTable(
      { when: { run: ["sudo", "npx prisma", "uvx *@latest"] } },
      {
        stop: ["sudo ls", "npx -y prisma@5 generate", "uvx ruff@latest check"],
        pass: ["prisma generate", "npx eslint prisma", "uvx ruff check"],
      },
    );
  });
});

describe("data is never a command", () => {
  ruleTable(forcePush, {
    pass: [
      `git commit -m "never ${PUSH}"`,
      `git commit -F - <<'EOF'\n${PUSH}\nEOF`,
      `echo ${PUSH}`,
      `echo '$(${PUSH})'`,
      `echo "\\$(${PUSH})"`,
      `grep -rn "${PUSH}" docs`,
      `git log --grep '${PUSH}'`,
      `ls # ${PUSH}`,
      `cat > notes.md <<'EOF'\n$(${PUSH})\n${PUSH}\nEOF`,
      `tee ship.sh <<EOF\n${PUSH}\nEOF`,
      `gh pr create --body '${PUSH}'`,
      `next='${PUSH}'`,
      `man ${PUSH}`,
      `git config alias.ship 'push -f'`,
    ],
  });
});

describe("variables", () => {
  ruleTable(forcePush, {
    stop: [
      "flag=-f; git push $flag",
      `next='${PUSH}'; $next`,
      `words=(git push); words+=(-f); "\${words[@]}"`,
      "export FLAG=-f; sh -c 'git push $FLAG'",
      "FLAG=-f sh -c 'git push $FLAG'",
      `flag=; git push \${flag:--f}`,
      `flag=x-f; git push \${flag#x}`,
      "$(which git) push $(echo -f)",
      "set -- origin -f; shift; git push $1",
      "flag=-f; quiet() { local flag=-q; }; quiet; git push $flag",
      "printf '%s\\n' -q -f | while IFS= read -r flag; do git push $flag; done",
      "printf 'a -q\\nb -f\\n' | while read remote flag; do git push $flag $remote; done",
      `mapfile -t flags < <(echo -f); git push "\${flags[@]}"`,
    ],
    pass: [
      "flag=-f; flag=-q; git push $flag",
      "(flag=-f); git push $flag",
      "flag=-f git push $flag",
      `next='${PUSH}'; "$next"`,
    ],
  });
});

describe("the directory where a command runs", () => {
  const files = { "packages/api/package.json": '{"name": "@shop/api"}', "apps/web/package.json": '{"name": "web"}' };
  ruleTable(
    { when: { run: "pnpm|npm|yarn add", in: "packages/**" } },
    {
      given: { files },
      stop: [
        "cd packages/api && pnpm add x",
        "cd packages; cd api; pnpm i x",
        "dir=packages/api; CDPATH= cd $dir && pnpm add x",
        "cd packages/api; cd ../../apps; cd -; pnpm add x",
        "cd packages; pushd ../apps; cd web; popd; pnpm add x",
        "cd packages/api; test -f x && cd ../../apps; pnpm add x",
        "cd packages/api; cd /missing; pnpm add x",
        "for dir in */*; do (cd $dir && pnpm add x); done",
        "cd $UNKNOWN && pnpm add x",
        "pnpm -C packages/api add x",
        "pnpm --filter @shop/api add x",
        "pnpm add x --filter api...",
        "pnpm -F web -F './packages/*' add x",
        "npm i x -w packages/api",
        "npm --prefix packages/api install x",
        "yarn workspace @shop/api add x",
        { run: "pnpm add x", given: { in: "packages/api" } },
      ],
      pass: [
        "pnpm add x",
        "(cd packages/api); pnpm add x",
        "cd packages/api | cat; pnpm add x",
        "cd packages/api && cd ../../apps/web && pnpm add x",
        "cd packages/api && pnpm install",
        "pnpm --filter web add x",
        "yarn workspace web add x",
      ],
    },
  );
});
