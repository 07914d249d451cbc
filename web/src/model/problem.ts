import { signal } from "@preact/signals";

/** Something that failed. It stays until it is dismissed, or the files change. */
export const problem = signal<string>();
