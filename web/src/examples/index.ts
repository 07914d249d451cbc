import type { File } from "kubefit";
import type { Settings } from "../model/settings.js";

export interface Example {
  title: string;
  about: string;
  files: File[];
  /** The same manifests, as they were last applied. */
  previous?: File[];
  /** The file to show first, if not the first. */
  opensAt?: string;
  /** Without them, the user's own settings stay. */
  settings?: Settings;
}

const texts = import.meta.glob<string>("./**/*.{yaml,log}", { query: "?raw", import: "default", eager: true });

function filesOf(folder: string): File[] {
  const prefix = `./${folder}/`;
  const own = Object.entries(texts).filter(([path]) => path.startsWith(prefix) && !path.includes("/", prefix.length));
  return own.map(([path, text]) => ({ name: path.slice(prefix.length), text }));
}

/** What a visit begins with. */
export const starter: Example = {
  title: "A first look",
  about: "A small shop, last deployed some years ago.",
  files: filesOf("starter"),
};

export const examples: Example[] = [
  {
    title: "Removed API",
    about: "1.22 refuses this CRD, and its resource is left without a kind.",
    files: filesOf("removed-api"),
    settings: { kubernetes: "1.22", eachFile: true },
  },
  {
    title: "Too new for the cluster",
    about: "A field and an API version that came one release too late.",
    files: filesOf("too-new"),
    settings: { kubernetes: "1.5" },
  },
  {
    title: "CRD in the same apply",
    about: "The first apply fails and the second works, in whatever order.",
    files: filesOf("crd-in-same-apply"),
    settings: { kubernetes: "1.34" },
  },
  {
    title: "Webhook not ready",
    about: "The Ingress meets a webhook whose pods have not started yet.",
    files: filesOf("webhook-not-ready"),
    opensAt: "02-site.yaml",
    settings: { kubernetes: "1.34" },
  },
  {
    title: "Refused update",
    about: "Both objects are valid, but not on top of the version under Previous.",
    files: filesOf("refused-update"),
    previous: filesOf("refused-update/previous"),
    settings: { kubernetes: "1.34" },
  },
  {
    title: "Dry run blocked",
    about: "It applies, but from then on kubectl diff fails for every Ingress.",
    files: filesOf("dry-run-blocked"),
    settings: { kubernetes: "1.18" },
  },
  {
    title: "From an error",
    about: "The log of a failed deploy, and one of the manifests that it speaks of.",
    files: filesOf("failed-deploy"),
    settings: { kubernetes: "1.34" },
  },
];
