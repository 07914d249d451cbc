import { batch, computed, type Signal, signal } from "@preact/signals";

interface Step<State> {
  /** What was done, as a sentence. */
  label: string;
  before: State;
  after: State;
  run?: symbol;
}

/** Every state that a value has been in. States are immutable and share their parts, so none is ever dropped. */
export class History<State> {
  /** Setting this directly makes a change that is no step, such as a look at another file. */
  readonly present: Signal<State>;
  readonly #done = signal<readonly Step<State>[]>([]);
  readonly #undone = signal<readonly Step<State>[]>([]);

  /** The label of the step that `undo` would take back. */
  readonly undoable = computed(() => this.#done.value.at(-1)?.label);
  /** The label of the step that `redo` would take again. */
  readonly redoable = computed(() => this.#undone.value.at(-1)?.label);

  constructor(first: State) {
    this.present = signal(first);
  }

  /** Changes that follow each other in the same `run`, such as the letters of a word, are one step. */
  record(label: string, after: State, run?: symbol): void {
    const done = this.#done.value;
    const last = done.at(-1);
    batch(() => {
      this.#done.value =
        run && last?.run === run
          ? done.with(-1, { ...last, after })
          : [...done, { label, before: this.present.value, after, run }];
      this.#undone.value = [];
      this.present.value = after;
    });
  }

  undo(): void {
    this.#move(this.#done, this.#undone, "before");
  }

  redo(): void {
    this.#move(this.#undone, this.#done, "after");
  }

  /** The present state, and all that undoing or redoing can reach. */
  states(): State[] {
    const past = this.#done.value.map(({ before }) => before);
    return [...past, this.present.value, ...this.#undone.value.map(({ after }) => after)];
  }

  #move(from: Signal<readonly Step<State>[]>, to: typeof from, side: "before" | "after"): void {
    const step = from.value.at(-1);
    if (!step) return;
    batch(() => {
      from.value = from.value.slice(0, -1);
      to.value = [...to.value, step];
      this.present.value = step[side];
    });
  }
}
