import { InputError, messageOf } from "../../core/errors.ts";
import { HOSTS } from "../../hosts/index.ts";
import type { Project } from "../../project/project.ts";

const UNWRITABLE = /readonly|read-only|unable to open|EACCES|EPERM|EROFS|disk I\/O/i;

/** For `catch`: says what to do about a store that can't be written, and passes any other error on. */
export function explainUnwritable({ runtime }: Project): (error: unknown) => never {
  return (error) => {
    const isAboutAnotherFile = error instanceof InputError || (error as NodeJS.ErrnoException).path !== undefined;
    if (isAboutAnotherFile || !UNWRITABLE.test(messageOf(error))) throw error;
    const settings = HOSTS.flatMap(({ title, sandboxSetting }) =>
      sandboxSetting ? `${title}: ${sandboxSetting}` : [],
    );
    throw new InputError(
      `Nothing was read or changed, because ${runtime.stateFolder} can't be written. In an agent's sandbox, ask to run this command outside it, or give the command to the person. To allow it for good, add that folder to the sandbox's writable folders (${settings.join("; ")}).`,
    );
  };
}
