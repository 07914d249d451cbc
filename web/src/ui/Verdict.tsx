import "./Verdict.css";
import { loadFailure, outcomes, reference, report } from "../model/results.js";
import { describeRanges, type Tone, verdictOn } from "../model/verdict.js";
import { manifests } from "../model/workspace.js";
import { Button } from "./Button.js";
import { ToneIcon } from "./Icon.js";
import { Message } from "./Message.js";

function current(): { tone: Tone | "none"; headline: string; details: string[] } {
  if (loadFailure.value) {
    const advice = "Check your connection, and that the browser allows WebAssembly";
    return { tone: "error", headline: "The checker did not load", details: [`${advice} (${loadFailure.value}).`] };
  }
  if (manifests.isBlank.value) {
    return { tone: "none", headline: "Will it apply?", details: ["Paste a manifest and choose your release."] };
  }
  if (report.error.value) return { tone: "error", headline: "Nothing was checked", details: [report.error.value] };
  if (!report.value.value) {
    return { tone: "none", headline: reference.value ? "Checking…" : "Loading the checker…", details: ["\u00a0"] };
  }
  const verdict = verdictOn(report.value.value);
  const ranges = outcomes.value.value ? [describeRanges(outcomes.value.value)] : [];
  return { ...verdict, details: [...verdict.details, ...ranges] };
}

export function Verdict() {
  const { tone, headline, details } = current();
  return (
    <div class="verdict" data-tone={tone} role="status" aria-label="Verdict" aria-busy={report.isStale.value}>
      <ToneIcon tone={tone} />
      <div>
        <h2>{headline}</h2>
        <Message class="quiet" text={details.join(" · ")} />
      </div>
      {loadFailure.value && <Button onClick={() => location.reload()}>Reload</Button>}
    </div>
  );
}
