import "./RuleReference.css";
import { useSignal } from "@preact/signals";
import type { RuleDescription } from "kubefit";
import { reference } from "../model/results.js";
import { Placeholder } from "./Callout.js";
import { Markdown } from "./Markdown.js";
import { Message } from "./Message.js";

function Rule({ rule: { name, severity, summary, documentation } }: { rule: RuleDescription }) {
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
    </details>
  );
}

export function RuleReference() {
  const query = useSignal("");
  const words = query.value.toLowerCase().split(/\s+/);
  const rules = (reference.value?.rules ?? []).filter(({ name, documentation }) => {
    const text = `${name} ${documentation}`.toLowerCase().replace(/\s+/g, " ");
    return words.every((word) => text.includes(word));
  });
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
