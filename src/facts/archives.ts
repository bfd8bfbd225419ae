import type { ArchiveFormat } from "../core/facts.ts";

/** The names in an archive, as the system's own program lists them. Nothing is extracted. */
export async function listArchive(format: ArchiveFormat, path: string): Promise<string[]> {
  const { execFile } = await import("node:child_process");
  const [program, option] = format === "tar" ? ["tar", "-tf"] : ["unzip", "-Z1"];
  // Without the caller's environment, `TAR_OPTIONS` can't make the listing do something else.
  const options = { env: { PATH: "/usr/bin:/bin", LC_ALL: "C.UTF-8" }, timeout: 2_000, maxBuffer: 4_000_000 };
  return new Promise((resolve, reject) => {
    execFile(program, [option, path], options, (error, stdout) =>
      error ? reject(error) : resolve(stdout.split("\n").filter(Boolean)),
    );
  });
}
