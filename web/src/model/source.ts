import { history, isolateHistory } from "@codemirror/commands";
import { EditorState, type Text } from "@codemirror/state";
import { computed, type Signal, signal } from "@preact/signals";
import type { File } from "kubefit";

const texts = new WeakMap<Text, string>();

/** Joining megabytes takes a moment, so it happens once for each version of a file. */
export function textOf(doc: Text): string {
  const text = texts.get(doc) ?? doc.toString().toWellFormed();
  texts.set(doc, text);
  return text;
}

/** One open file, with its own selection and undo history. Its lines end in LF until it is saved. */
export class Source {
  readonly name: string;
  readonly state: Signal<EditorState>;
  readonly doc = computed(() => this.state.value.doc);
  readonly isBlank = computed(() => this.doc.value.length === 0);
  readonly isEdited = computed(() => !this.doc.value.eq(this.#opened));
  readonly #opened: Text;
  readonly #lineEnd: string;

  constructor({ name, text }: File) {
    this.name = name;
    this.state = signal(EditorState.create({ doc: text, extensions: history() }));
    this.#opened = this.state.peek().doc;
    this.#lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  }

  /** The file with the line ends that it came with. */
  toFile(): File {
    return { name: this.name, text: textOf(this.doc.value).replaceAll("\n", this.#lineEnd) };
  }

  /** Changes the text in one step of the undo history. What is alike at both ends stays, and with it the cursor. */
  rewrite(text: string): void {
    const old = textOf(this.doc.value);
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
    this.state.value = this.state.value.update({ changes, annotations: isolateHistory.of("full") }).state;
  }
}
