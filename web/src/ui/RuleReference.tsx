import "./RuleReference.css";
import { computed, signal, useSignal } from "@preact/signals";
import type { RuleDescription } from "kubefit";
import { useEffect } from "preact/hooks";
import { follow } from "../engine/follow.js";
import { foreground, reference } from "../model/results.js";
import { Placeholder } from "./Callout.js";
import { Listing } from "./Listing.js";
import { Markdown } from "./Markdown.js";
import { Message } from "./Message.js";

const query = signal("");
const found = follow(
  computed(() => query.value.trim() || undefined),
  0,
  (words) => foreground.ask("search", words),
);

function Rule({ rule: { name, severity, summary, documentation, messages } }: { rule: RuleDescription }) {
  const isOpen = useSignal(false);
  return (
    <details
      class="rule"
      onToggle={(event) => {
        isOpen.value = event.currentTarget.open;
      }}
    >
      <summary>
        <code>{name}</code>
        <span class="badge" data-tone={severity}>
          {severity}
        </span>
        <Message class="quiet" text={summary} />
      </summary>
      {isOpen.value && <Markdown text={documentation.slice(documentation.indexOf("\n\n"))} />}
      {isOpen.value && messages.length > 0 && (
        <div class="markdown stack">
          <p>A failed deploy shows it as:</p>
          <Listing>{messages.join("\n")}</Listing>
        </div>
      )}
    </details>
  );
}

export function RuleReference() {
  useEffect(
    () => () => {
      query.value = "";
    },
    [],
  );
  const rules = found.value.value ?? reference.value?.rules ?? [];
  return (
    <>
      <div class="rule-search">
        <input
          class="field"
          type="search"
          aria-label="Search the rules"
          placeholder="Search by name, or by words of kubectl's error"
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
      </div>
      {rules.map((rule) => (
        <Rule key={rule.name} rule={rule} />
      ))}
      {rules.length === 0 && <Placeholder tone="none" title="No rule matches" />}
    </>
  );
}
