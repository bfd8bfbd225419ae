import { cached } from "../core/memo.ts";
import { basename, dirname, join } from "../core/paths.ts";
import { isRegenerable } from "../core/regenerable.ts";
import type { DiskFacts } from "./disk.ts";
import { firstInFolder } from "./folder-contents.ts";

/** The regenerable names that people also give to folders of source. */
const ORDINARY_WORD = /^(build|out|target|coverage|dist|obj|te?mp)$/;

/** Tools write their output beside one of these. */
const MANIFEST =
  /^(\.git|package\.json|deno\.jsonc?|Cargo\.toml|go\.mod|pom\.xml|build\.(gradle(\.kts)?|sbt)|pyproject\.toml|setup\.py|conf\.py|Gemfile|composer\.json|pubspec\.yaml|dbt_project\.yml|Makefile|CMakeLists\.txt|meson\.build|.*\.(cs|fs|vb)proj)$/;

/** Only a tool leaves one of these at the top of a folder. */
const TOOL_FILE =
  /^(CACHEDIR\.TAG|\.rustc_info\.json|CMakeCache\.txt|CMakeFiles|build\.ninja|maven-status|project\.assets\.json|lcov\.info|lcov-report|coverage-final\.json|clover\.xml|\.resultset\.json|doctrees|.*\.(tsbuildinfo|[cm]?js\.map|o|class))$/;

/** JavaScript and declaration files are left out, because compilers write them. */
const SOURCE_FILE = /(?<!\.d)\.([cm]?ts|tsx|jsx|vue|svelte|py|go|rs|java|kt|scala|rb|php|swift|cs|c|cc|cpp|sh|ps1)$/;

const NAMES_READ = 500;

/** Tells build output from source in a folder of the same name, such as `coverage` from `src/coverage`. */
export class OutputFolders {
  private readonly known = new Map<string, boolean>();
  private readonly disk: DiskFacts;
  private readonly projectRoot: string;

  constructor(disk: DiskFacts, projectRoot: string) {
    this.disk = disk;
    this.projectRoot = projectRoot;
  }

  /** Whether tools can make this file or folder again, going by its name, its place and the names in it. */
  has(path: string): boolean {
    const name = basename(path);
    if (!ORDINARY_WORD.test(name)) return isRegenerable(name);
    return cached(this.known, path, () => this.disk.kind(path) !== "file" && this.holdsOutput(path, name));
  }

  private holdsOutput(folder: string, name: string): boolean {
    const names = firstInFolder(folder, NAMES_READ).map((entry) => entry.name);
    if (names.length === 0 || names.some((each) => TOOL_FILE.test(each))) return true;
    const holdsSource = names.some((each) => SOURCE_FILE.test(each));
    if (/^te?mp$/.test(name)) return !holdsSource || this.isPackage(dirname(folder));
    return !holdsSource && (name === "dist" || this.isPackage(dirname(folder)));
  }

  private isPackage(folder: string): boolean {
    return (
      folder === this.projectRoot ||
      this.disk.kind(join(folder, ".git")) !== undefined ||
      this.disk.names(folder).some((name) => MANIFEST.test(name))
    );
  }
}
