/** The states of a line of progress. Both threads write to the terminal, so they take turns through this. */
export const LINE = { unseen: 0, drawing: 1, shown: 2, ended: 3 };

export interface Tick {
  /** One of `LINE`, in shared memory. */
  line: Int32Array;
  started: number;
  count: string;
  text: string;
}
