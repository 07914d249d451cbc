// Small repositories, checked with the real kustomize, Helm and git.
import { execFileSync } from "node:child_process";
import { folderWith, program } from "../support.js";

for (const name of ["kustomize", "helm", "git"]) program(name);

export function git(cwd, ...words) {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...author, ...words], { cwd, encoding: "utf8" });
}

/** A git repository with these files in its one commit. Its remote is called `fleet`. */
export function repositoryWith(files) {
  const cwd = folderWith(files);
  git(cwd, "init", "-q");
  git(cwd, "remote", "add", "origin", "https://example.com/team/fleet.git");
  git(cwd, "add", "-A");
  git(cwd, "commit", "-qm", "First");
  return cwd;
}

/** Runs a subcommand on 1.34, and reads its JSON. */
export function ask(kubefit, cwd, subcommand, ...words) {
  const { stdout, stderr } = kubefit([subcommand, "-k", "1.34", "--output", "json", ...words], { cwd });
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Each finding of these severities as `RULE FILE`, sorted. */
export function found({ diagnostics }, ...severities) {
  const wanted = severities.length ? severities : ["error", "warning"];
  return diagnostics
    .filter(({ severity }) => wanted.includes(severity))
    .map(({ rule, file }) => `${rule} ${file}`)
    .sort();
}

export const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: example.com/web:1
`;

export const namespace = (name) => `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${name}\n`;

export const chart = (name, more = "") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
