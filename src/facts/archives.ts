import type { ArchiveFormat, ArchiveListing } from "../core/facts.ts";

/** The names in an archive, as the system's own program lists them. Nothing is extracted. */
export async function listArchive(format: ArchiveFormat, path: string): Promise<ArchiveListing> {
  const { execFile } = await import("node:child_process");
  const [program, option] = format === "tar" ? ["tar", "-tf"] : ["unzip", "-Z1"];
  // Without the caller's environment, `TAR_OPTIONS` can't make the listing do something else.
  const options = { env: { PATH: "/usr/bin:/bin", LC_ALL: "C.UTF-8" }, timeout: 2_000, maxBuffer: 32_000_000 };
  return new Promise((resolve, reject) => {
    execFile(program, [option, path], options, (error, stdout) => {
      const isCut = error?.killed === true || error?.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER";
      // The last line is empty, or a part of a name.
      if (error && !isCut) reject(error);
      else resolve({ names: stdout.split("\n").slice(0, -1), complete: !isCut });
    });
  });
}
