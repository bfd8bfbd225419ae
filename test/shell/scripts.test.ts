import { describe, expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const PUSH = "git push --force";

describe("a tool that was installed by cloning it", () => {
  function installed(folder) {
    const project = scratch();
    project.write({ [`../${folder}/tool.sh`]: `tool() { ${PUSH}; }\ntool\n` });
    const git = (...args) => project.git("-C", `../${folder}`, ...args);
    git("init");
    git("add", ".");
    git("commit", "--message=Install");
    return { project, root: project.path(`../${folder}`) };
  }

  test.each(["home/.nvm", "home/.local/share/tool", "home/.config/nvm", "opt/homebrew"])(
    "in %s isn't read, unless the command runs in it",
    async (folder) => {
      const { project, root } = installed(folder);
      expect(await project.violated(`source ${root}/tool.sh && tool use 20`)).toEqual([]);
      expect(await project.violated(`bash ${root}/tool.sh`)).toEqual([]);
      expect(await project.violated(`cd ${root} && bash tool.sh`)).toEqual(["git-force-push"]);
      expect(await project.violated(`echo '${PUSH}' > ${root}/a.sh; bash ${root}/a.sh`)).toEqual(["git-force-push"]);
    },
  );

  test.each(["home/code/shop", "home/.cursor/worktrees/shop", "opt/shop"])("isn't a project in %s", async (folder) => {
    const { project, root } = installed(folder);
    expect(await project.violated(`bash ${root}/tool.sh`)).toEqual(["git-force-push"]);
  });
});

const RING = Array.from({ length: 20 }, (_, at) => `f${at}() { [ -d x ] && f${(at + 1) % 20}; }`).join("\n");

describe.each([
  ["new", false],
  ["committed", true],
])("a %s script is read to its end", (_, isCommitted) => {
  test.each([
    ["starts itself again", '[ "$(id -u)" = 0 ] || exec sudo bash "$0" "$@"'],
    ["starts itself with more arguments", '[ -d x ] && bash "$0" again "$@"'],
    ["sources itself", "[ -d x ] && . ./run.sh"],
    ["recurses in a substitution", 'up() { [ -d "$1/.git" ] || echo "$(up "$1/..")"; }\nup "$X"'],
    ["recurses in a pipe", 'list() { for each in $(ls "$1"); do list "$each" | sort; done; }\nlist "$X"'],
    ["recurses in a subshell", 'walk() { (cd "$X" && walk); }\nwalk'],
    ["recurses through several functions", `${RING}\nf0`],
  ])("if it %s", async (_, start) => {
    const judged = (text) => {
      const project = scratch();
      project.write({ "run.sh": text });
      if (isCommitted) project.commit();
      return project.violated("bash run.sh");
    };
    expect(await judged(`${start}\n`)).toEqual([]);
    expect(await judged(`${start}\n${PUSH}\n`)).toEqual(["git-force-push"]);
  });
});

test("a script that starts itself with other arguments is followed with those too", async () => {
  const project = scratch();
  project.write({ "run.sh": 'git push "$1"\nbash "$0" --force\n' });
  expect(await project.violated("bash run.sh origin")).toEqual(["git-force-push"]);
});
