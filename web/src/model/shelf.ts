import { computed, signal } from "@preact/signals";
import { Source } from "./source.js";

/** Files in order, one of them selected. A shelf is never without a file, so there is always a place to paste. */
export class Shelf {
  readonly sources = signal<readonly Source[]>([]);
  readonly #wanted = signal<Source>();
  readonly selected = computed(
    () => this.sources.value.find((source) => source === this.#wanted.value) ?? (this.sources.value[0] as Source),
  );
  readonly isBlank = computed(() => this.sources.value.every((source) => source.isBlank.value));
  /** A new array whenever a file's text, name or place changes, and only then. */
  readonly contents = computed(() =>
    this.isBlank.value ? [] : this.sources.value.map(({ name, doc }) => ({ name, doc: doc.value })),
  );

  constructor(readonly defaultName: string) {
    this.fill([]);
  }

  fill(sources: readonly Source[]): void {
    this.sources.value = sources.length > 0 ? sources : [new Source({ name: this.defaultName, text: "" })];
  }

  select(source: Source | undefined): void {
    this.#wanted.value = source;
  }

  move(source: Source, index: number): void {
    if (index < 0 || index >= this.sources.value.length) return;
    this.select(this.selected.value);
    this.fill(this.sources.value.filter((other) => other !== source).toSpliced(index, 0, source));
  }
}
