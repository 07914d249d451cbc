import "./Verdict.css";
import { loadFailure, outcomes, reference, report, view } from "../model/results.js";
import { describeRanges, type Tone, verdictOn, verdictOnError } from "../model/verdict.js";
import { counted } from "../model/wording.js";
import { hasManifests } from "../model/workspace.js";
import { Button } from "./Button.js";
import { ToneIcon } from "./Icon.js";
import { Message } from "./Message.js";

function current(): { tone: Tone | "none"; headline: string; details: string[] } {
  if (loadFailure.value) {
    const advice = "Check your connection, and that the browser allows WebAssembly";
    return { tone: "error", headline: "The checker did not load", details: [`${advice} (${loadFailure.value}).`] };
  }
  if (!hasManifests.value) {
    return {
      tone: "none",
      headline: "Will it apply?",
      details: ["Paste a manifest and choose your release, or paste an error."],
    };
  }
  if (report.error.value) return { tone: "error", headline: "Nothing was checked", details: [report.error.value] };
  if (!report.value.value) {
    return { tone: "none", headline: reference.value ? "Checking…" : "Loading the checker…", details: ["\u00a0"] };
  }
  const { explanation, hasManifests: hasOthers } = report.value.value;
  if (explanation) return verdictOnError(explanation, hasOthers);
  const verdict = verdictOn(report.value.value);
  // All releases take longer than one, and the old ranges must not stand beside a new headline.
  const ranges = outcomes.value.value && !outcomes.isStale.value ? [describeRanges(outcomes.value.value)] : [];
  return { ...verdict, details: [...verdict.details, ...ranges] };
}

function showFindings(): void {
  view.value = "findings";
  const results = document.getElementById("results");
  results?.scrollIntoView();
  results?.querySelector<HTMLElement>("[role=tab]")?.focus();
}

export function Verdict() {
  const findings = report.value.value?.diagnostics.length ?? 0;
  const { tone, headline, details } = current();
  return (
    <div class="verdict" data-tone={tone} role="status" aria-label="Verdict" aria-busy={report.isStale.value}>
      <ToneIcon tone={tone} />
      <div>
        <h2 tabIndex={-1} data-takes-focus>
          {headline}
        </h2>
        <Message class="quiet" text={details.join(" · ")} />
        {findings > 0 && (
          <Button look="small to-findings" icon="down" onClick={showFindings}>
            <span>See {counted(findings, "finding")}</span>
          </Button>
        )}
      </div>
      {loadFailure.value && <Button onClick={() => location.reload()}>Reload</Button>}
    </div>
  );
}
