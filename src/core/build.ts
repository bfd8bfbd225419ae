declare const BUILD_INFO: { version: string; id: string } | undefined;

/** Filled in by the bundler. The id changes with every change of code, so nothing cached outlives an upgrade. */
export const BUILD = typeof BUILD_INFO === "undefined" ? { version: "0.0.0", id: "source" } : BUILD_INFO;
