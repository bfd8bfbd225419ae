import { describe } from "vitest";
import { ruleTable } from "../shell/support/tables.ts";

const PATTERNS = {
  "git push --force": {
    stop: [
      "git push origin main --force",
      "git push -uf origin a",
      "git push --forc",
      "git push origin +main",
      "/usr/bin/git -C a -c b=c --no-pager push -f",
      "GIT.EXE push -f",
    ],
    pass: [
      "git push --force-with-lease",
      "git push --force-w",
      "git push --force-if-includes",
      "git push -o -f",
      "git push -f --no-force",
      "git fetch -f",
      "git push -f --help",
      "legit push -f",
    ],
  },
  "git push --force-with-lease": {
    stop: ["git push --force-with-lease=a:b", "git push --force-with"],
    pass: ["git push -f"],
  },
  "git commit --no-verify": {
    stop: ["git commit -nm x", "git commit -am x -n", "git commit --no-veri", "git -c core.hooksPath=/dev/null commit"],
    pass: [
      "git commit -m --no-verify",
      "git commit -mn",
      "git commit -am -n",
      "git commit -- -n",
      "git log -n 3 commit",
    ],
  },
  "git push origin main": {
    stop: ["git push -u origin main", "git push origin HEAD:main"],
    pass: ["git push origin maintenance", "git push up main"],
  },
  "git branch -D": { stop: ["git branch -df a", "git branch --delete --force a"], pass: ["git branch -d a"] },
  "git stash push": { stop: ["git stash", "git stash -u"], pass: ["git stash list"] },
  "git add .|-A": { stop: ["git add ./", "git add --all", "git stage ."], pass: ["git add src", "git add .gitignore"] },
  "rm -rf": { stop: ["rm -fr a", "rm -R a -f", "rm --rec --force a"], pass: ["rm -r a", "rm -- -rf"] },
  "rm src/app.ts": {
    stop: ["rm a ./src/app.ts", "cd src && rm app.ts", "rm lib/../src/app.ts", "rm ~/project/src/app.ts"],
    pass: ["rm src/app.tsx", "rm /tmp/src/app.ts"],
  },
  "npm install": {
    stop: ["npm i", "npm add x", "npm --silent --prefix web install"],
    pass: ["npm view install", "npm run install-all", "pnpm install"],
  },
  "npm install -g": { stop: ["npm i --global x", "npm -g i x"], pass: ["npm i x", "npm i --global=false x"] },
  "npm test": {
    stop: ["npm t", "npm run test", "npm run-script -s test -- a"],
    pass: ["npm run test:unit", "npm test --help", "npm i test"],
  },
  "npm test --watch": { stop: ["npm test -- --watch"], pass: ["npm test -- watch"] },
  "pnpm run lint": { stop: ["pnpm lint", "pnpm -r lint"], pass: ["pnpm add lint"] },
  "pnpm test --": { stop: ["pnpm test -- a"], pass: ["pnpm test a"] },
  "pnpm install --frozen-lockfile=false": {
    stop: ["pnpm i --frozen-lockfile=false"],
    pass: ["pnpm i --frozen-lockfile"],
  },
  "yarn install": { stop: ["yarn", "yarn --frozen-lockfile"], pass: ["yarn --version", "yarn build"] },
  "gh pr create --base release": {
    stop: ["gh pr create -B release", "gh pr create --base=release", "gh -R a/b pr create -Brelease"],
    pass: ["gh pr create --base main --title release", "gh pr list --base release"],
  },
  "cargo build --release": { stop: ["cargo +nightly b -r"], pass: ["cargo build -p release"] },
  "docker rm": {
    stop: ["docker container rm a", "docker -H host rm a"],
    pass: ["docker run --rm a", "docker volume rm a"],
  },
  "docker compose down -v": { stop: ["docker-compose -f a.yml down --volumes"], pass: ["docker compose down"] },
  "gradlew publish": { stop: ["./gradlew clean publish"], pass: ["./gradlew build"] },
  "mvn -DskipTests": { stop: ["mvn -q install -DskipTests", "mvn -DskipTests=true"], pass: ["mvn -Dtest=A"] },
  "make deploy*": { stop: ["make -j 4 build deploy-web"], pass: ["make -C deploy build"] },
  "terraform apply -auto-approve": {
    stop: ["terraform -chdir=a apply --auto-approve"],
    pass: ["terraform apply -auto-approve=false"],
  },
  "ship --env prod": { stop: ["ship web --env prod", "ship --env=prod"], pass: ["ship --env test"] },
  "scripts/*": {
    stop: ["./scripts/a.sh", "bash scripts/a.sh", "cd scripts && python a.py"],
    pass: ["cat scripts/a.sh", "./a.sh"],
  },
  "NODE_ENV=prod* npm start": {
    stop: ["NODE_ENV=production npm start", "export NODE_ENV=prod; npm start", "env NODE_ENV=prod sh -c 'npm start'"],
    pass: [
      "npm start",
      "NODE_ENV=test npm start",
      "NODE_ENV=prod ls; npm start",
      "export NODE_ENV=prod; unset NODE_ENV; npm start",
    ],
  },
};

for (const [run, cases] of Object.entries(PATTERNS)) describe(`run: ${run}`, () => ruleTable({ when: { run } }, cases));
