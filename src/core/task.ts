/** A package script, a target of a task runner or a shell script, while a command line runs it. */
export interface RunningTask {
  /** The tasks that lead to this one as its prerequisite, and then its own name. Empty for a shell script. */
  names: string[];
  /** The file that defines it. */
  file: string;
  /** The command that starts it, as typed. */
  command: string;
  /** The task that this command is in. */
  parent?: RunningTask;
  /** False if it is new or changed since the last commit. This may ask git, so call it only when it matters. */
  isCommitted(): boolean;
}

/** The task and those that started it, outermost first. */
export function taskChain(task: RunningTask | undefined): RunningTask[] {
  return task ? [...taskChain(task.parent), task] : [];
}
