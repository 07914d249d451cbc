import type { Applier, ObjectRef } from "kubefit";

const MOST_NAMES = 4;

export const APPLIERS: Record<Applier, string> = {
  kubectl: "kubectl",
  "kubectl-server-side": "kubectl, server-side",
  helm3: "Helm 3",
  helm4: "Helm 4",
  argocd: "Argo CD",
  flux: "Flux",
};

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** Names the first few, and counts the others. */
export function listedFiles(names: string[]): string {
  const others = names.length > MOST_NAMES ? [counted(names.length - MOST_NAMES, "other file")] : [];
  return listed([...names.slice(0, MOST_NAMES), ...others]);
}

/** Such as `shop/web`. */
export function qualifiedName({ name, namespace }: Pick<ObjectRef, "name" | "namespace">): string {
  return namespace && name ? `${namespace}/${name}` : name;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
