import "./FileList.css";
import { computed, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { groupBy } from "../model/findings.js";
import { report } from "../model/results.js";
import type { Source } from "../model/source.js";
import { baseName, counted } from "../model/wording.js";
import { removeSelected, shelf } from "../model/workspace.js";
import { Button } from "./Button.js";
import { ToneIcon } from "./Icon.js";

const findingsByFile = computed(() => groupBy(report.value.value?.diagnostics ?? [], ({ file }) => file));

function folderOf(source: Source | undefined): string {
  return source?.name.slice(0, source.name.lastIndexOf("/") + 1) ?? "";
}

/** The files in the order of applying, which buttons and dragging change. */
export function FileList() {
  const current = shelf.value;
  const [sources, selected] = [current.sources.value, current.selected.value];
  const position = sources.indexOf(selected);
  const dragged = useSignal<Source>();
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const row = list.current?.querySelector(":checked")?.parentElement;
    // `scrollIntoView` would move the whole page too.
    if (!row || !list.current) return;
    const lowest = row.offsetTop + row.offsetHeight - list.current.clientHeight;
    list.current.scrollTop = Math.min(row.offsetTop, Math.max(list.current.scrollTop, lowest));
  }, [selected, position]);

  const drag = (source?: Source) => () => {
    dragged.value = source;
  };

  function row(source: Source, index: number) {
    const found = findingsByFile.value.get(source.name);
    const folder = folderOf(source);
    return (
      <div key={source.name}>
        {folder !== folderOf(sources[index - 1]) && (
          <p class="folder" aria-hidden="true">
            {folder || "./"}
          </p>
        )}
        <label
          title={source.name}
          draggable
          onDragStart={drag(source)}
          onDragEnd={drag()}
          onDragOver={(event) => dragged.value && event.preventDefault()}
          onDrop={() => dragged.value && current.move(dragged.value, index)}
        >
          <input
            class="unseen"
            type="radio"
            name="file"
            checked={source === selected}
            aria-label={found ? `${source.name}, ${counted(found.length, "finding")}` : source.name}
            onChange={() => current.select(source)}
          />
          <span>{baseName(source.name)}</span>
          {found && <ToneIcon tone={found[0].severity} />}
        </label>
      </div>
    );
  }

  const mover = (icon: "up" | "down", label: string, to: number) => (
    <Button
      look="plain small"
      icon={icon}
      label={label}
      aria-disabled={!sources[to]}
      onClick={() => current.move(selected, to)}
    />
  );
  return (
    <div class="files">
      <div class="files-bar">
        <span class="quiet">Apply order</span>
        {mover("up", "Move file earlier", position - 1)}
        {mover("down", "Move file later", position + 1)}
        <Button look="plain small" icon="cross" label="Remove file" onClick={removeSelected} />
      </div>
      <div class="scroller" role="radiogroup" aria-label="Files, in the order of applying" ref={list}>
        {sources.map(row)}
      </div>
    </div>
  );
}
