import "./ReleaseStrip.css";
import { useSignal } from "@preact/signals";
import type { ReleaseOutcome } from "kubefit";
import { outcomes, reference, release } from "../model/results.js";
import { choose } from "../model/settings.js";
import { describeOutcome, toneOf } from "../model/verdict.js";
import { qualifiedName } from "../model/wording.js";
import { Icon } from "./Icon.js";
import { Message } from "./Message.js";
import { useWindowEvent } from "./useWindowEvent.js";

const MARKS = { ok: "tick", warning: "warning", error: "cross", note: "note" } as const;

function Tooltip({ outcome, position }: { outcome: ReleaseOutcome; position: number }) {
  const { kubernetes, blockers, errors } = outcome;
  return (
    <div class="release-tip stack" id="release-tip" role="tooltip" style={{ "--position": position }}>
      <strong>
        Kubernetes {kubernetes}: {describeOutcome(outcome)}
      </strong>
      {blockers.map(({ rule, object, file, message }) => (
        <div key={rule}>
          <p class="quiet">{object ? `${object.kind} ${qualifiedName(object)}` : file}</p>
          <Message text={message} />
        </div>
      ))}
      {errors > blockers.length && <p class="quiet">And {errors - blockers.length} more.</p>}
    </div>
  );
}

export function ReleaseStrip() {
  const pointedAt = useSignal<{ index: number; position: number }>();
  function point(index: number, cell: HTMLElement | null) {
    const row = cell?.parentElement;
    if (row) pointedAt.value = { index, position: cell.offsetLeft / (row.offsetWidth - cell.offsetWidth) };
  }
  function leave() {
    pointedAt.value = undefined;
  }
  useWindowEvent("keydown", ({ key }) => key === "Escape" && leave());
  // A finger leaves as soon as it has tapped, so what it opened stays until the next tap.
  useWindowEvent("pointerdown", ({ pointerType }) => pointerType === "touch" && leave());

  const releases = reference.value?.releases ?? [];
  const { index: pointed = -1, position = 0 } = pointedAt.value ?? {};
  const explained = outcomes.isStale.value ? undefined : outcomes.value.value?.[pointed];
  return (
    <div class="strip" onPointerLeave={({ pointerType }) => pointerType === "touch" || leave()}>
      <div role="radiogroup" aria-label="Outcome on each release" aria-busy={outcomes.isStale.value}>
        {releases.map((name, index) => {
          const outcome = outcomes.value.value?.[index];
          return (
            <label
              key={name}
              data-tone={outcome ? toneOf(outcome) : "none"}
              onPointerEnter={({ pointerType, currentTarget }) =>
                pointerType === "touch" || point(index, currentTarget)
              }
            >
              <input
                class="unseen"
                type="radio"
                name="release"
                checked={name === release.value}
                aria-label={outcome ? `${name}: ${describeOutcome(outcome)}` : name}
                aria-describedby={index === pointed ? "release-tip" : undefined}
                // Unlike a change, a click also comes from the release that an example has selected.
                onClick={({ currentTarget: radio }) => {
                  choose({ kubernetes: name });
                  point(index, radio.parentElement);
                }}
                onFocus={({ currentTarget: radio }) =>
                  radio.matches(":focus-visible") && point(index, radio.parentElement)
                }
                onBlur={() => index === pointed && leave()}
              />
              {outcome && <Icon name={MARKS[toneOf(outcome)]} />}
              <span aria-hidden="true">{name}</span>
            </label>
          );
        })}
      </div>
      {explained && <Tooltip outcome={explained} position={position} />}
    </div>
  );
}
