import "./Finding.css";
import { useSignal } from "@preact/signals";
import type { Diagnostic, Related } from "kubefit";
import type { Finding as Found } from "../model/findings.js";
import { propose } from "../model/fixes.js";
import { baseName } from "../model/names.js";
import { goTo } from "../model/places.js";
import { reference, view } from "../model/results.js";
import { Button } from "./Button.js";
import { Icon, ToneIcon } from "./Icon.js";
import { Markdown } from "./Markdown.js";
import { Message } from "./Message.js";

function location({ file, range }: Diagnostic | Related): string {
  return `${baseName(file)}:${range.start.line}`;
}

function showPlan(): void {
  view.value = "plan";
}

export function Finding({ diagnostic }: { diagnostic: Found }) {
  const { severity, message, help, rule, related, fix, source, checked } = diagnostic;
  const isExplained = useSignal(false);
  function toggleExplanation() {
    isExplained.value = !isExplained.value;
  }
  return (
    <li class="finding">
      <ToneIcon tone={severity} />
      <div class="finding-text">
        <span class="unseen">{severity}:</span>
        <Message text={message} />
        {help && <Message class="quiet" text={help} />}
        {source && <p class="quiet">From the template {source}</p>}
      </div>
      {related.map((cause, index) => (
        <button key={index} type="button" class="cause" title={cause.file} onClick={() => goTo(cause, checked)}>
          <Icon name="cause" />
          <Message text={cause.message} /> <span class="place">{location(cause)}</span>
        </button>
      ))}
      <div class="row">
        <button type="button" class="place whole" title={diagnostic.file} onClick={() => goTo(diagnostic, checked)}>
          {location(diagnostic)}
        </button>
        <button type="button" class="rule-name" aria-expanded={isExplained.value} onClick={toggleExplanation}>
          {rule} <Icon name="chevron" />
        </button>
        <span class="push" />
        {help?.includes("`kubefit plan`") && view.value !== "plan" && (
          <Button look="small" onClick={showPlan}>
            See the plan
          </Button>
        )}
        {fix && (
          <Button look="small" icon="wand" title={fix.title} onClick={() => propose({ finding: diagnostic })}>
            {fix.safe ? "Fix…" : "Unsafe fix…"}
          </Button>
        )}
      </div>
      {isExplained.value && (
        <Markdown text={reference.value?.rules.find(({ name }) => name === rule)?.documentation ?? ""} />
      )}
    </li>
  );
}
