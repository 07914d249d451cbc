import "./FindingList.css";
import { useComputed, useSignal } from "@preact/signals";
import { type Finding as Found, groupBy, objectKey, worstFirst } from "../model/findings.js";
import { report } from "../model/results.js";
import { counted, qualifiedName } from "../model/wording.js";
import { Button } from "./Button.js";
import { Placeholder } from "./Callout.js";
import { Causes } from "./Causes.js";
import { Finding } from "./Finding.js";
import { ToneIcon } from "./Icon.js";

const PAGE = 50;
/** Fewer findings can be taken in without a summary. */
const SUMMARY_FROM = 6;

/** Findings under their objects, the worst first, a page at a time. */
export function FindingGroups({ diagnostics }: { diagnostics: Found[] }) {
  const limit = useSignal(PAGE);
  const groups = groupBy(worstFirst(diagnostics).slice(0, limit.value), objectKey);
  const hidden = diagnostics.length - limit.value;
  function showMore() {
    limit.value *= 2;
  }
  return (
    <>
      {[...groups].map(([key, group]) => {
        const { object, file } = group[0];
        return (
          <section class="object" key={key}>
            <h3>
              {object?.kind ?? file} <span>{object && qualifiedName(object)}</span>
            </h3>
            <ul>
              {group.map((diagnostic, index) => (
                <Finding key={`${diagnostic.rule} ${index}`} diagnostic={diagnostic} />
              ))}
            </ul>
          </section>
        );
      })}
      {hidden > 0 && (
        <div class="more-findings row">
          <span class="quiet">{counted(hidden, "more finding")}</span>
          <Button onClick={showMore}>Show more</Button>
        </div>
      )}
    </>
  );
}

export function FindingList() {
  const onlyRule = useSignal("");
  const byRule = useComputed(() => groupBy(report.value.value?.diagnostics ?? [], ({ rule }) => rule)).value;
  if (!report.value.value) {
    return (
      <Placeholder tone="none" title="No findings yet">
        What the cluster would refuse, and why, appears here as you type.
      </Placeholder>
    );
  }
  const { diagnostics, explanation, kubernetes, summary } = report.value.value;
  if (explanation) {
    const placeOf = ({ rule, file, range }: Found) => `${rule} ${file} ${range.start.offset}`;
    const meant = new Set(explanation.diagnostics.map(placeOf));
    const others = diagnostics.filter((found) => !meant.has(placeOf(found)));
    return (
      <div aria-busy={report.isStale.value}>
        <FindingGroups diagnostics={explanation.diagnostics} />
        <Causes causes={explanation.causes} />
        {others.length > 0 && <p class="other-findings quiet">Not in this error, but also found:</p>}
        <FindingGroups diagnostics={others} />
      </div>
    );
  }
  if (diagnostics.length === 0) {
    return (
      <Placeholder tone="ok" title="Nothing to report">
        {`${counted(summary.objects, "object")} checked against Kubernetes ${kubernetes}.`}
      </Placeholder>
    );
  }
  const hasSummary = diagnostics.length >= SUMMARY_FROM && byRule.size > 1;
  const toggle = (rule: string) => () => {
    onlyRule.value = onlyRule.value === rule ? "" : rule;
  };
  return (
    <div aria-busy={report.isStale.value}>
      {hasSummary && (
        <fieldset class="rule-filter row" aria-label="Show only one rule">
          {[...byRule].map(([rule, group]) => (
            <Button key={rule} look="small" aria-pressed={rule === onlyRule.value} onClick={toggle(rule)}>
              <ToneIcon tone={group[0].severity} /> {rule} <span class="quiet">{group.length}</span>
            </Button>
          ))}
        </fieldset>
      )}
      <FindingGroups diagnostics={(hasSummary && byRule.get(onlyRule.value)) || diagnostics} />
    </div>
  );
}
