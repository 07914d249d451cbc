/** The format of share links: `#v1.` or `#v2.` and then JSON, compressed with zlib, in base64url. See docs/page.md. */

import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import type { File } from "kubefit";
import type { Settings } from "./settings.js";
import { APPLIERS } from "./wording.js";

export interface Shared {
  files: readonly File[];
  previous?: readonly File[];
  installed: readonly File[];
  settings: Settings;
}

const VERSION = 2;
/** It takes a link that is cut short anywhere, and leaves off punctuation from the sentence that a link stood in. */
const LINK = /^#v(?:$|(\d+)\.?([\w-]*))/;
/** A short link can unpack to gigabytes. */
const MOST_BYTES = 64 << 20;

export function isLink(fragment: string): boolean {
  return LINK.test(fragment);
}

export async function toFragment({ previous, ...others }: Shared): Promise<string> {
  // A page that knows only version 1 would leave `previous` out of its verdict, but can open any other link.
  const [version, shared] = previous?.length ? [VERSION, { ...others, previous }] : [1, others];
  const packed = new Blob([JSON.stringify(shared)]).stream().pipeThrough(new CompressionStream("deflate"));
  return `#v${version}.${toBase64url(new Uint8Array(await new Response(packed).arrayBuffer()))}`;
}

/** Throws a message for the user. */
export async function fromFragment(fragment: string): Promise<Shared> {
  const [, version, payload = ""] = LINK.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    throw new Error("This link was made by a newer kubefit. Reload while online, or open it where it was made.");
  }
  const shared = await unpack(payload).catch(() => undefined);
  if (isShared(shared)) return shared;
  throw new Error("This link is damaged and cannot be opened. It was probably cut short: ask for the whole link.");
}

async function unpack(payload: string): Promise<unknown> {
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      bytes += chunk.length;
      if (bytes > MOST_BYTES) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
  const packed = new Blob([fromBase64url(payload)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json();
}

type Test = (value: unknown) => boolean;

const isString: Test = (value) => typeof value === "string";
const isBoolean: Test = (value) => typeof value === "boolean";
const isRecord = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;
const isFile: Test = (value) => isRecord(value) && isString(value.name) && isString(value.text);
const isListOf = (test: Test, value: unknown) => Array.isArray(value) && value.every(test);

const SETTINGS: Record<keyof Settings, Test> = {
  kubernetes: isString,
  applier: (value) => isString(value) && Object.hasOwn(APPLIERS, value as string),
  namespace: isString,
  eachFile: isBoolean,
  fresh: isBoolean,
  featureGates: (value) => isRecord(value) && Object.values(value).every(isBoolean),
  apis: (value) => isListOf(isString, value),
};

function isShared(value: unknown): value is Shared {
  const isSetting = ([name, setting]: [string, unknown]) =>
    Object.hasOwn(SETTINGS, name) && SETTINGS[name as keyof Settings](setting);
  return (
    isRecord(value) &&
    isListOf(isFile, value.files) &&
    (value.previous === undefined || isListOf(isFile, value.previous)) &&
    isListOf(isFile, value.installed) &&
    isRecord(value.settings) &&
    Object.entries(value.settings).every(isSetting)
  );
}
