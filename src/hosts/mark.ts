/** In every file that is wholly ours. A file without it is someone else's, and is left alone. */
export const MARK = "Written by `constraints init`";
