/** Marks each file that we own entirely. A file without it is someone else's, and is left alone. */
export const MARK = "Written by `constraints init`";
