import { signal } from "@preact/signals";

/** What just happened, with a way back where there is one. */
export const notice = signal<{ text: string; undo?: () => void }>();

/** Something that failed. It stays until it is dismissed. */
export const problem = signal<string>();
