import "./FileList.css";
import { computed, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { moveFile, removeSelected } from "../model/actions.js";
import { groupBy } from "../model/findings.js";
import { baseName, folderOf } from "../model/names.js";
import { checkedName } from "../model/places.js";
import { report } from "../model/results.js";
import type { Source } from "../model/source.js";
import { counted } from "../model/wording.js";
import { shelf, show, shown } from "../model/workspace.js";
import { Button } from "./Button.js";
import { ToneIcon } from "./Icon.js";

const findingsByFile = computed(() => groupBy(report.value.value?.diagnostics ?? [], ({ file }) => file));

/** The files in the order of applying, which buttons and dragging change. */
export function FileList() {
  const { sources, selected: position } = shelf.value;
  const dragged = useSignal<number>();
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const row = list.current?.querySelector(":checked")?.parentElement;
    // `scrollIntoView` would move the whole page too.
    if (!row || !list.current) return;
    const lowest = row.offsetTop + row.offsetHeight - list.current.clientHeight;
    list.current.scrollTop = Math.min(row.offsetTop, Math.max(list.current.scrollTop, lowest));
  }, [shown.value, position]);

  const drag = (index?: number) => () => {
    dragged.value = index;
  };

  function row(source: Source, index: number) {
    const found = findingsByFile.value.get(checkedName(shown.value, source));
    const folder = folderOf(source.name);
    return (
      <div key={source.id}>
        {folder !== folderOf(sources[index - 1]?.name ?? "") && (
          <p class="folder" aria-hidden="true">
            {folder || "./"}
          </p>
        )}
        <label
          title={source.name}
          draggable
          onDragStart={drag(index)}
          onDragEnd={drag()}
          onDragOver={(event) => dragged.value !== undefined && event.preventDefault()}
          onDrop={() => dragged.value !== undefined && moveFile(dragged.value, index)}
        >
          <input
            class="unseen"
            type="radio"
            name="file"
            checked={index === position}
            aria-label={found ? `${source.name}, ${counted(found.length, "finding")}` : source.name}
            onChange={() => show(shown.value, index)}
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
      onClick={() => moveFile(position, to)}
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
