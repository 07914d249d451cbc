/** Tells what a failed deploy printed from the manifests beside it. */

import { check, type File, why } from "kubefit";
import { isManifest } from "../model/manifest.js";

/** A file for another tool may quote an error, but unlike a log it has keys under keys. */
const NESTED_KEY = /^ +[\w-]+:(?: |$)/m;

export function isError(text: string): boolean {
  if (isManifest(text)) return false;
  if (!NESTED_KEY.test(text) && why(text).causes.length > 0) return true;
  return check(text.toWellFormed()).diagnostics.some(({ help }) => help?.includes("`kubefit why`"));
}

/** All errors are read as one log. */
export function sorted(files: File[]): { manifests: File[]; error?: string } {
  const { manifests = [], errors } = Object.groupBy(files, ({ text }) => (isError(text) ? "errors" : "manifests"));
  return { manifests, error: errors?.map(({ text }) => text).join("\n") };
}
