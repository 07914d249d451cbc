import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props<T> {
  label: string;
  selected: T;
  onSelect: (value: T) => void;
  tabs: { value: T; title: string; count?: number }[];
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A card with tabs. `children` is the content of the selected one. */
export function Pane<T>({ label, selected, onSelect, tabs, tools, children }: Props<T>) {
  const id = useId();
  const current = tabs.findIndex(({ value }) => value === selected);

  function onKeyDown(event: KeyboardEvent) {
    const wanted = { ArrowLeft: current - 1, ArrowRight: (current + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const tab = [...(event.currentTarget as HTMLElement).children].at(wanted) as HTMLElement;
    tab.focus();
    tab.click();
  }

  return (
    <section class="pane" id={label.toLowerCase()} aria-labelledby={id}>
      <h2 class="unseen" id={id}>
        {label}
      </h2>
      <div class="pane-bar">
        <div class="tabs" role="tablist" aria-labelledby={id} onKeyDown={onKeyDown}>
          {tabs.map(({ value, title, count }, index) => (
            <button
              key={title}
              type="button"
              role="tab"
              id={`${id}-${index}`}
              aria-controls={`${id}-panel`}
              aria-selected={index === current}
              tabIndex={index === current ? 0 : -1}
              data-takes-focus={index === current || undefined}
              onClick={() => onSelect(value)}
            >
              {title} {count ? <span class="badge">{count.toLocaleString("en")}</span> : null}
            </button>
          ))}
        </div>
        <div class="pane-tools">{tools}</div>
      </div>
      <div class="pane-body" role="tabpanel" id={`${id}-panel`} aria-labelledby={`${id}-${current}`}>
        {children}
      </div>
    </section>
  );
}
