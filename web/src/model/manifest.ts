/** Tells a manifest from other text by its looks. */

/** The keys of a text's outermost mapping, in lower case. In JSON, all keys. The text need not parse. */
function outerKeys(text: string): Set<string> {
  const [, indent = "", opening] = /^([^\S\r\n]*)(?!#|---|```)(\S)/m.exec(text) ?? [];
  const keys =
    opening === "{" ? /(?<=[\s{,])["“']?(\w+)["”']? *:/g : new RegExp(`^${indent}["“']?(\\w+)["”']? *:`, "gm");
  return new Set(Array.from(text.matchAll(keys), ([, key = ""]) => key.toLowerCase()));
}

/** People paste manifests to find their faults, so one of the three keys may be misspelt or missing. */
export function isManifest(text: string): boolean {
  const keys = outerKeys(text.replace(/^\ufeff/, ""));
  const isReference = keys.has("name") && !keys.has("metadata");
  return !isReference && ["apiversion", "kind", "metadata"].filter((key) => keys.has(key)).length >= 2;
}
