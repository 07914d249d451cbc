/** From a file's bytes to text, and back to bytes that differ only by the edits. */

import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { latin1fromString, latin1toString } from "@exodus/bytes/single-byte.js";
import { utf8fromString } from "@exodus/bytes/utf8.js";
import { utf16fromString } from "@exodus/bytes/utf16.js";
import { diffArrays } from "diff";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A file as it came in. */
export interface Original {
  bytes: Bytes;
  /** As kubectl reads it: without the byte order mark, and with U+FFFD for bytes that are not valid. */
  text: string;
  /** The text cannot tell what some of the bytes were, as with the accents of a Latin-1 file. */
  hasInvalidBytes: boolean;
}

const REPLACEMENT = "\ufffd";
const MARK = "\ufeff";
const DIFF_TIMEOUT_MS = 2000;

export function decode(bytes: Bytes): Original {
  const text = legacyHookDecode(bytes);
  const hasInvalidBytes =
    text.includes(REPLACEMENT) && latin1toString(encodeLike(bytes, text)) !== latin1toString(bytes);
  return { bytes, text, hasInvalidBytes };
}

/** `isLossy` says that U+FFFD is written in the place of bytes that the original had. */
export function encode(text: string, original?: Original): { bytes: Bytes; isLossy: boolean } {
  if (!original) return { bytes: utf8fromString(text), isLossy: false };
  if (text === original.text) return { bytes: original.bytes, isLossy: false };
  const isLossy = original.hasInvalidBytes && text.includes(REPLACEMENT);
  return (isLossy && keepInvalidBytes(text, original)) || { bytes: encodeLike(original.bytes, text), isLossy };
}

/** Uses the encoding of `model`, and a byte order mark if that has one. */
function encodeLike(model: Bytes, text: string): Bytes {
  const marked = getBOMEncoding(model);
  if (marked === "utf-16le") return utf16fromString(MARK + text, "uint8-le");
  if (marked === "utf-16be") return utf16fromString(MARK + text, "uint8-be");
  return utf8fromString(marked ? MARK + text : text);
}

/** Gives each unchanged word the bytes that it had. In UTF-8, text and bytes fall into the same words. */
function keepInvalidBytes(text: string, original: Original): ReturnType<typeof encode> | undefined {
  const marked = getBOMEncoding(original.bytes);
  if (marked && marked !== "utf-8") return undefined;
  const words = (whole: string) => whole.split(/([\0-/:-@])/);
  const mark = marked ? MARK : "";
  const parts = diffArrays(words(mark + original.text), words(mark + text), { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return undefined;

  // These strings have one character for each byte.
  const originalWords = words(latin1toString(original.bytes));
  let written = "";
  let next = 0;
  for (const { added, removed, value, count } of parts) {
    if (added) written += latin1toString(utf8fromString(value.join("")));
    else if (!removed) written += originalWords.slice(next, next + count).join("");
    if (!added) next += count;
  }
  const isLossy = parts.some(({ added, value }) => added && value.join("").includes(REPLACEMENT));
  return { bytes: latin1fromString(written), isLossy };
}
