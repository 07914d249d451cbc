// Generated from the Rust types by `cargo xtask types`.

export type AppliedFix = { 
/**
 * The rule whose finding it cured.
 */
rule: string, 
/**
 * What was done. For a fix that is not safe, also what to verify.
 */
title: string, safe: boolean, file: string, 
/**
 * As it was before the fix.
 */
object?: ObjectRef, };

export type Applier = "kubectl" | "kubectl-server-side" | "helm3" | "helm4" | "argocd" | "flux";

export type Break = { reason: Reason, diagnostic: Diagnostic, 
/**
 * The move to another API version that cures it. `fix` makes it if the diagnostic has a `fix`.
 */
migration?: Move, 
/**
 * The first later release that does not have it, if that is among those in question.
 */
ends?: string, };

export type Cause = { 
/**
 * Causes with the same number are rival explanations of one failure. The first of them is the likeliest.
 */
failure: number, 
/**
 * A name that `kubefit explain` knows.
 */
rule: string, 
/**
 * It is a warning if the program only warned.
 */
severity: Severity, message: string, 
/**
 * What to do about it. For a rival, it starts with how to tell.
 */
help?: string, object?: ObjectName, 
/**
 * The field, as far as the message gives it.
 */
path?: string, 
/**
 * The file, as the message names it.
 */
file?: string, 
/**
 * The other objects that failed in the same way.
 */
likewise: Array<ObjectName>, 
/**
 * No manifest is at fault, as when a permission is missing.
 */
isElsewhere: boolean, 
/**
 * An error among the diagnostics confirms it.
 */
isFound: boolean, 
/**
 * If no finding confirms it: what was not checked, or else what may explain that.
 */
cluster?: string, };

export type Completion = { label: string, 
/**
 * What goes in place of `range`. Its further lines are indented already, and its values are left blank.
 */
text: string, 
/**
 * The word at the position, which may be empty.
 */
range: Range, 
/**
 * A field's type, a kind's `apiVersion`, or where a name comes from.
 */
detail?: string, };

export type Diagnostic = { 
/**
 * A stable name, such as `api-removed`.
 */
rule: string, severity: Severity, message: string, 
/**
 * What to do about it.
 */
help?: string, file: string, 
/**
 * The narrowest span that shows the fault.
 */
range: Range, object?: ObjectRef, 
/**
 * The field, such as `spec.template.spec.containers[0].image`.
 */
path?: string, 
/**
 * The template that Helm names in the document's `# Source:` line.
 */
source?: string, 
/**
 * The kustomizations and charts in whose rendered output it was found.
 */
bundles?: Array<string>, 
/**
 * The lines of that output, where the text in `range` does not show the fault by itself.
 */
rendered?: string, 
/**
 * Other places that take part, such as the cause of an ordering finding.
 */
related: Array<Related>, fix?: Fix, };

/**
 * Why a deploy failed. It has no causes if the text was not recognised.
 */
export type Explanation = { 
/**
 * The likeliest cause of each failure, and then the other causes that they may have.
 */
causes: Array<Cause>, 
/**
 * The findings on the input that the error speaks of.
 */
diagnostics: Array<Diagnostic>, 
/**
 * The releases that the cluster can be running, such as `1.22 or later`, if the error shows that.
 */
release?: string, 
/**
 * How many of the server's refusals were not recognised.
 */
unrecognised: number, 
/**
 * How many failures were left out, because a thousand others have the same message.
 */
omitted: number, };

export type File = { name: string, text: string, };

export type Fix = { title: string, 
/**
 * False where the fix has to guess, so that its result needs a look.
 */
safe: boolean, edits: Array<TextEdit>, };

export type Fixed = { 
/**
 * The release that was checked against, such as `1.34`.
 */
kubernetes: string, 
/**
 * Every file of the input, changed or not, in the same order.
 */
files: Array<File>, 
/**
 * What was done, in the order in which it was done.
 */
applied: Array<AppliedFix>, 
/**
 * What is left. The ranges are those of `files`.
 */
diagnostics: Array<Diagnostic>, summary: Summary, };

export type Format = "human" | "json" | "sarif" | "junit" | "github" | "tap";

export type Hover = { 
/**
 * The key or value that is described.
 */
range: Range, markdown: string, };

export type Level = "off" | "note" | "warning" | "error";

export type Move = { 
/**
 * The new `apiVersion`.
 */
to: string, 
/**
 * The release for which `fix` makes this move.
 */
fixFor: string, 
/**
 * The first of the releases in question that serves the new version.
 */
servedFrom: string, 
/**
 * Whether that is earlier than the release that refuses the old one.
 */
beforeUpgrade: boolean, 
/**
 * The release that removes the new version in turn, if it is among those in question.
 */
removedIn?: string, };

/**
 * As much of an object's name as a message gives.
 */
export type ObjectName = { apiVersion?: string, kind?: string, name?: string, namespace?: string, };

export type ObjectRef = { apiVersion: string, kind: string, 
/**
 * Empty if it has none.
 */
name: string, namespace?: string, };

/**
 * A part of the input that no stage applies.
 */
export type Omission = { 
/**
 * An object, such as `Secret shop/login`, or `text` where none could be read.
 */
what: string, file: string, 
/**
 * From 1.
 */
line: number, reason: string, };

export type Options = { 
/**
 * The release to check against, such as `1.34` or `v1.29.4-eks-036c24b`. Default: that of a snapshot in
 * `installed`, or else the newest known.
 */
kubernetes?: string, 
/**
 * The program that applies the manifests.
 */
applier: Applier, 
/**
 * The namespace of objects that name none, as with `kubectl apply -n`. Default: `default`.
 */
namespace?: string, 
/**
 * The feature gates in which the cluster differs from the defaults.
 */
featureGates: { [key in string]: boolean }, 
/**
 * The off-by-default group/versions that the cluster serves.
 */
apis: Array<string>, 
/**
 * Each file is an apply of its own, with time between for CRDs to be established.
 */
eachFile: boolean, 
/**
 * What the cluster already runs: a snapshot, CRD files, or the output of `kubectl get -o yaml`.
 */
installed: Array<File>, 
/**
 * These manifests as they were last applied, by the same applier.
 */
previous: Array<File>, 
/**
 * JSON Schemas for the kinds whose CRD is not at hand, named `GROUP/KIND_VERSION.json` in lower case.
 */
schemas: Array<File>, 
/**
 * The cluster holds only its defaults and `installed`, so whatever else is missing is an error.
 */
fresh: boolean, 
/**
 * Levels for rules, by name.
 */
rules: { [key in string]: Level }, 
/**
 * Kinds that get no findings, as `Kind` or `group/version/Kind`. Their objects count as applied.
 */
skipKinds: Array<string>, 
/**
 * Kinds whose objects are errors, written in the same way.
 */
rejectKinds: Array<string>, };

export type Plan = { 
/**
 * The release that was planned for, such as `1.34`.
 */
kubernetes: string, stages: Array<Stage>, 
/**
 * What is still wrong in this order. An object with an error is in no stage.
 */
diagnostics: Array<Diagnostic>, summary: Summary, 
/**
 * What no stage applies. If there is anything, `apply.sh` stops unless it is told to go on.
 */
leftOut: Array<Omission>, 
/**
 * What has to be true of the cluster, since neither the input nor `installed` provides it. Each is a sentence.
 */
assumptions: Array<string>, 
/**
 * The numbered manifests, and last `apply.sh`, which applies them.
 */
files: Array<File>, };

/**
 * A place in a file. `column` and `offset` count UTF-16 units.
 */
export type Position = { 
/**
 * From 1.
 */
line: number, 
/**
 * From 1.
 */
column: number, 
/**
 * From 0.
 */
offset: number, };

export type Range = { start: Position, end: Position, };

/**
 * What an error depends on.
 */
export type Reason = "release" | "order" | "manifest";

export type Related = { file: string, range: Range, message: string, };

export type ReleaseOutcome = { 
/**
 * The release, such as `1.34`.
 */
kubernetes: string, errors: number, 
/**
 * How many of the errors depend on the release. The rest lie in the manifests or in their order.
 */
releaseErrors: number, warnings: number, notes: number, objects: number, 
/**
 * How many of the objects were not fully checked, so that they may not apply.
 */
unchecked: number, 
/**
 * The first error of each of the first few rules that stop the input on this release.
 */
blockers: Array<Diagnostic>, 
/**
 * Every error that the release before does not have. The first release has those that do not depend on the release.
 */
breaks: Array<Break>, };

export type Report = { 
/**
 * The release that was checked against, such as `1.34`.
 */
kubernetes: string, 
/**
 * In the order of the input.
 */
diagnostics: Array<Diagnostic>, summary: Summary, };

/**
 * A rule as its users read about it.
 */
export type RuleDescription = { name: string, 
/**
 * What its findings usually are.
 */
severity: Severity, 
/**
 * One sentence, in Markdown.
 */
summary: string, 
/**
 * What the rule finds, why it matters and what to do, in Markdown. It starts with the summary.
 */
documentation: string, 
/**
 * What kubectl, the server and other programs print for it. `…` and words in capitals stand for what varies.
 */
messages: Array<string>, };

export type Severity = "error" | "warning" | "note";

export type Stage = { 
/**
 * The objects' own text, comments included.
 */
manifest: string, serverSide: boolean, 
/**
 * What has to be ready after this stage, before the next.
 */
waits: Array<Wait>, objects: Array<ObjectRef>, };

export type Summary = { 
/**
 * How many bundles the command found, if it explored a folder.
 */
bundles?: number, 
/**
 * How many of those it could not render in full.
 */
incompleteBundles?: number, 
/**
 * How many objects the input holds.
 */
objects: number, 
/**
 * How many of them have an error.
 */
refused: number, 
/**
 * How many of them are of a kind in `skipKinds`.
 */
skipped: number, 
/**
 * How many of the others were not fully checked.
 */
unchecked: number, errors: number, warnings: number, notes: number, };

export type TextEdit = { file: string, range: Range, text: string, };

export type Wait = { kind: string, name: string, 
/**
 * Left out if the object is cluster-scoped, or goes to kubectl's current namespace.
 */
namespace?: string, 
/**
 * Which object of the next stage needs it, and why.
 */
reason: string, };
