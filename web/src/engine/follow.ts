import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { messageOf } from "../model/wording.js";

/** The latest answer to a question that keeps changing. */
export interface Answer<T> {
  readonly value: ReadonlySignal<T | undefined>;
  readonly error: ReadonlySignal<string | undefined>;
  /** The question has changed since, and a new answer is on its way. */
  readonly isStale: ReadonlySignal<boolean>;
}

/** Asks once the question has rested for `delayMs`. Questions never queue up: only the newest is asked next. */
export function follow<Question, T>(
  question: ReadonlySignal<Question | undefined>,
  delayMs: number,
  ask: (question: Question) => Promise<T>,
): Answer<T> {
  const last = signal<{ question: Question; value?: T; error?: string }>();
  const isAsking = signal(false);
  const isStale = computed(() => question.value !== undefined && question.value !== last.value?.question);

  async function answer(asked: Question): Promise<void> {
    isAsking.value = true;
    const outcome = await ask(asked).then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
    if (question.value !== undefined) last.value = { question: asked, ...outcome };
    isAsking.value = false;
  }

  effect(() => {
    const asked = question.value;
    if (asked === undefined) last.value = undefined;
    if (asked === undefined || isAsking.value || !isStale.value) return;
    const timer = setTimeout(answer, delayMs, asked);
    return () => clearTimeout(timer);
  });

  // Other effects may run before the one above, and must not see an answer when there is no question.
  const standing = computed(() => (question.value === undefined ? undefined : last.value));
  return { value: computed(() => standing.value?.value), error: computed(() => standing.value?.error), isStale };
}
