/** File names, and what kubectl makes of them in a folder. */

/** kubectl skips every other file of a folder. */
export function isManifestName(name: string): boolean {
  return /\.(yaml|yml|json)$/.test(name);
}

/** The order of `kubectl apply -R -f`: by name, with each subfolder in its turn. */
export function inApplyOrder(one: string, other: string): number {
  return one.replaceAll("/", "\0") < other.replaceAll("/", "\0") ? -1 : 1;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its closing slash, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** A name may come from somebody else's link, and must not lead out of the folder that it is unpacked in. */
export function confined(name: string): string {
  return name
    .split(/[/\\]/)
    .map((part) => (/^\.*$/.test(part) ? "_" : part))
    .join("/");
}

/** Numbers a name that is taken. With an underscore, the copy sorts after the first. */
export function freeName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = wanted.replace(/(\.[^./]*)?$/, `_${copy}$1`);
  return name;
}

/** Why a file cannot have this name beside the others, if it cannot. */
export function objectionTo(name: string, others: readonly string[]): string | undefined {
  if (name !== confined(name)) return "Write a name such as app.yaml or base/app.yaml.";
  const clashes = (other: string) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`);
  return others.some(clashes) ? "Another file or folder has this name." : undefined;
}

/** Names under which kubectl applies all of a folder's files in the given order: the same ones, if they do. */
export function namesThatApply(names: readonly string[]): string[] {
  const read = names.map((name) => (isManifestName(name) ? name : `${name}.yaml`));
  const isInOrder = [...new Set(read)].sort(inApplyOrder).join("\n") === read.join("\n");
  if (isInOrder) return read;

  let shared = folderOf(read[0] ?? "");
  while (!read.every((name) => name.startsWith(shared))) shared = folderOf(shared.slice(0, -1));
  const digits = Math.max(2, String(read.length).length);
  return read.map((name, index) => `${shared}${String(index + 1).padStart(digits, "0")}-${name.slice(shared.length)}`);
}
