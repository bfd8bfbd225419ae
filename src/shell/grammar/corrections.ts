const list = (text: string) => text.trim().split(/\s+/);

/** The programs whose grammar is generated from `@withfig/autocomplete`. */
export const GENERATED = list(`
  git gh docker docker-compose podman kubectl helm terraform pulumi npm pnpm yarn bun deno uv pip poetry cargo go make
  brew apt gem bundle composer dotnet mvn gradle curl wget rsync tar grep rg psql mysql mongosh prisma supabase
  flyctl vercel netlify firebase wrangler systemctl pytest jest eslint prettier ruff tsc playwright`);

export const SAME_GRAMMAR = new Map(
  Object.entries({
    k: "kubectl",
    oc: "kubectl",
    tofu: "terraform",
    terragrunt: "terraform",
    fly: "flyctl",
    "apt-get": "apt",
    gradlew: "gradle",
    mvnw: "mvn",
    mariadb: "mysql",
    mongo: "mongosh",
    egrep: "grep",
    fgrep: "grep",
    zgrep: "grep",
    ce: "constraints",
  }),
);

/** What the specs list as their sub-commands are really operands, such as tasks, or options without a dash. */
export const WITHOUT_COMMANDS = new Set(list("gradle mvn make tar"));

/** Their long options have one dash, and their letters can't be bundled. */
export const SINGLE_DASH = new Set(list("terraform go find sqlite3 duckdb java powershell pwsh"));

/** They accept an unambiguous prefix of a long option. */
export const ABBREVIATING = new Set(
  list("git npm pip rm cp mv ln chmod chown sed grep tar tee truncate shred env xargs timeout sort wget psql"),
);

const PATHSPEC = "--pathspec-from-file=";
const DIFF =
  "-S= -G= -U,--unified? -n,--max-count= --grep= --author= --since= --until= --output= -p,--patch --stat? --name-only --name-status --cached,--staged --color? --format? --pretty? -L= --follow";
const COMPOSE = "-f,--file= -p,--project-name= --profile= --env-file= --project-directory= up down exec run rm";
const CONTAINER_EXEC = "^ -e,--env= -u,--user= -w,--workdir= --env-file= --index= -T -d,--detach";
const SIGNALS = "-KILL -TERM -INT -HUP -STOP -QUIT -USR1 -USR2 -SIGKILL -SIGTERM -SIGINT -SIGHUP --signal=";
const PGREP = `${SIGNALS} -f,--full -x,--exact -i -a -l -e -c -v,--inverse -n,--newest -o,--oldest -u,--euid= -U,--uid= -G= -d=
    -P,--parent= -g,--pgroup= -s,--session= -t,--terminal= -F,--pidfile=`;
const WORKSPACE = "-C,--dir= -F,--filter= -w,--workspace-root -r,--recursive";

/** What the generated table lacks or has wrong, in the notation of `Grammar`. */
export const CORRECTIONS: Record<string, string> = {
  git: `--config-env= -P,--no-pager --attr-source= add,stage am cat-file check-ignore cherry count-objects describe diff-tree
    checkout-index filter-branch filter-repo for-each-ref format-patch fsck gc hash-object help lfs ls-files ls-tree merge-base notes prune
    range-diff read-tree rev-list rev-parse shortlog show-ref sparse-checkout symbolic-ref update-index update-ref version`,
  "git add": "--chmod=",
  "git apply": "-p= -R,--reverse --check --stat --numstat --summary --cached --apply",
  "git branch":
    "-d,--delete -D -m,--move -M -t,--track? --no-track --edit-description --abbrev? --merged? --no-merged? -u,--set-upstream-to=",
  "git checkout": "--conflict= --recurse-submodules? -U,--unified= --inter-hunk-context=",
  "git commit": "--trailer=",
  "git config": "-f,--file= --global --local --unset --get --get-regexp -l,--list",
  "git diff": DIFF,
  "git filter-branch": "--env-filter= --tree-filter= --index-filter= --msg-filter= -f,--force",
  "git init": "-b,--initial-branch= --template=",
  "git gc": "--prune?",
  "git grep": `-e= -f= -A,--after-context= -B,--before-context= -C,--context= -m,--max-count= --max-depth= --threads= -a,--text
    -i,--ignore-case -v,--invert-match -w,--word-regexp -E,--extended-regexp -F,--fixed-strings -P,--perl-regexp -o,--only-matching
    -l,--files-with-matches,--name-only -L,--files-without-match -c,--count -q,--quiet -h,--no-filename`,
  "git log": DIFF,
  "git prune": "-n,--dry-run",
  "git pull": "-r,--rebase?",
  "git push": "--repo= --recurse-submodules= --force-if-includes --all,--branches",
  "git rebase": "-x,--exec= --onto= --abort --skip --continue -i,--interactive",
  "git reflog": "show expire delete drop exists",
  "git reflog expire": "--expire= --expire-unreachable= --all -n,--dry-run",
  "git reset": `${PATHSPEC} --recurse-submodules? --no-recurse-submodules`,
  "git restore": "-U,--unified= --inter-hunk-context=",
  "git revert": "-m,--mainline= -n,--no-commit --abort --skip --continue",
  "git rm": `${PATHSPEC} -q,--quiet`,
  "git show": DIFF,
  "git stash": "-m,--message= -u,--include-untracked -a,--all -k,--keep-index -p,--patch -S,--staged",
  "git submodule deinit": "-f,--force --all",
  "git submodule foreach": "^",
  "git submodule update": "-f,--force --recursive --checkout -m,--merge -r,--rebase -j,--jobs= --depth= --filter=",
  "git switch": "-f,--force,--discard-changes -t,--track? --no-track",
  "git tag": "-n? -f,--force -F,--file= -u,--local-user=",
  "git update-ref": "-d,--delete -m=",
  "git worktree add": "-b= -B= -d,--detach -f,--force --reason=",
  "git worktree remove": "-f,--force",
  gh: "-R,--repo= -F,--body-file= --notes-file= variable cache label",
  "gh api": "-X,--method= -f,--raw-field= -F,--field= -H,--header= -q,--jq= --input=",
  "gh repo edit": "--visibility=",
  "gh secret": "delete,remove",
  "gh variable": "delete,remove get list set",
  docker: "-H,--host= -c,--context= --config= -l,--log-level=",
  "docker buildx prune": "-a,--all -f,--force",
  "docker compose": COMPOSE,
  "docker compose exec": CONTAINER_EXEC,
  "docker compose run": `${CONTAINER_EXEC} --name= --entrypoint= -v,--volume= -p,--publish=`,
  "docker container": "rm,remove",
  "docker container exec": CONTAINER_EXEC,
  "docker container run": "^",
  "docker exec": CONTAINER_EXEC,
  "docker image": "rm,remove",
  "docker run": "^",
  "docker volume": "rm,remove",
  "docker-compose": COMPOSE,
  "podman exec": CONTAINER_EXEC,
  "podman run": "^",
  kubectl: "--context= --kubeconfig= --cluster= --user= -s,--server= --token= --as= -v= --request-timeout= --dry-run?",
  "kubectl delete": "--dry-run?",
  helm: "-n,--namespace= --kube-context= --kubeconfig= uninstall,delete,del,un",
  terraform: "-chdir? -var= -var-file= -target= -auto-approve",
  aws: "* --*= --debug --recursive --dryrun --dry-run --quiet --force --delete --version --help",
  "aws *": "*",
  az: "--*= -g= -n= -o= -s= -y,--yes --debug --verbose --only-show-errors --help",
  gcloud: "--*= -q,--quiet --async --log-http -r,--recursive --help",
  gsutil: "-m -q -o= -h= -u= -r,-R *",
  heroku: "* -a,--app= -r,--remote=",
  flyctl: "volumes,volume,vol apps,app destroy",
  vercel: "remove,rm domains,domain project,projects",
  npm: `-C,--prefix= -w,--workspace= -g,--global -f,--force --registry= --loglevel= --dry-run -s,--silent exec,x
    install,i,in,ins,inst,isntall,add uninstall,un,remove,rm,r,unlink update,up,upgrade run,run-script,rum,urn`,
  "npm exec": "^ -p,--package= -c,--call= -y,--yes",
  "npm install": "--verbose -f,--force",
  "npm run": "*",
  pnpm: `${WORKSPACE} dlx create config deploy pack unpublish dedupe env view,info approve-builds`,
  "pnpm add": "-g,--global -w,--workspace-root -F,--filter=",
  "pnpm dlx": "^ --package= -c,--shell-mode",
  "pnpm exec": `^ ${WORKSPACE} -c,--shell-mode`,
  "pnpm install": "-P,--prod -D,--save-dev -g,--global --frozen-lockfile",
  "pnpm run": `* ${WORKSPACE}`,
  yarn: "--cwd= --prod,--production? dlx npm up dedupe",
  "yarn dlx": "^ -p,--package=",
  "yarn exec": "^",
  "yarn run": "*",
  "yarn workspace": "^",
  bun: "--cwd= -F,--filter= -e,--eval= create,c install,i add,a remove,rm publish",
  "bun run": "*",
  "bun x": "^ -p,--package=",
  uv: "--native-tls",
  "uv add": "--no-sync --locked --frozen",
  "uv run": "^ --package= -p,--python= -w,--with=",
  "uv tool": "run",
  "uv tool run": "^ --from= -w,--with= -p,--python=",
  pip: "--python= --proxy= --log= --cache-dir=",
  "pip install": "-e,--editable= -U,--upgrade -c,--constraint= -i,--index-url= -t,--target= --user",
  poetry: "-C,--directory= run",
  "poetry run": "^",
  "bundle exec": "^",
  "cargo add": "-F,--features= --manifest-path=",
  jest: "-b,--bail?",
  tsc: "-p,--project= -b,--build -w,--watch",
  make: "-j,--jobs? -B,--always-make -e,--environment-overrides -n,--dry-run,--just-print",
  grep: "-e,--regexp= -f,--file= -r,-R,--recursive --include= --exclude= --exclude-dir= --color,--colour? -A,--after-context= -B,--before-context= -C,--context= -m,--max-count= -h,--no-filename -l,--files-with-matches -q,--quiet,--silent -c,--count",
  rsync:
    "-n,--dry-run -d,--dirs -O,--omit-dir-times -F -e,--rsh= --exclude= --exclude-from= --files-from= --include= -f,--filter= -h,--human-readable --delete,--del,--delete-before,--delete-during,--delete-delay,--delete-after,--delete-excluded",
  tar: "-f,--file= -C,--directory= -c,--create -x,--extract -t,--list -r,--append -u,--update -z,--gzip -v,--verbose -j,--bzip2 -J,--xz --exclude= -X,--exclude-from= --exclude-vcs --exclude-vcs-ignores --remove-files",
  pgrep: PGREP,
  pkill: PGREP,
  killall: `${SIGNALS} -s= -u,--user= -r,--regexp -q -w -v -e -I -m`,
  psql: "-c,--command= -f,--file= -h,--host=",
  mysql: "-e,--execute= -p,--password? -h,--host= -u,--user=",
  mongosh: "--eval= -f,--file=",
  constraints: "* run --help",
  "constraints run": "^",
};
