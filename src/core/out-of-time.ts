/** Work went past its time limit. In the daemon, this hands the call back to the process that made it. */
export class OutOfTime extends Error {}
