import type { Tone } from "../model/verdict.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  ok: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  error: `${RING}M5.8 5.8l4.4 4.4m0-4.4l-4.4 4.4`,
  warning: "M8 2l6.5 11.5h-13zM8 6.6v3M8 11.6v.01",
  note: `${RING}M6.3 6.4a1.75 1.75 0 1 1 2.6 1.5c-.6.3-.9.6-.9 1.2M8 11.3v.01`,
  none: `${RING}M5.5 8h5`,
  tick: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8m0-8l-8 8",
  plus: "M8 3v10M3 8h10",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  chevron: "M6 4l4 4-4 4",
  cause: "M4 3v4.5a2 2 0 0 0 2 2h6.5M10 7l2.5 2.5L10 12",
  file: "M9 1.75H3.5v12.5h9V5.25zM9 1.75v3.5h3.5",
  folder: "M1.75 3h4.5l1.5 2h6.5v8H1.75z",
  download: "M8 2v8M4.75 7L8 10.25 11.25 7M2.5 13.5h11",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  trash: "M2.5 4h11M6 4V2h4v2M4 4l.6 10h6.8L12 4",
  link: "M6.5 9.5l3-3M7 4.5l1.3-1.3a3.2 3.2 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.3 1.3a3.2 3.2 0 0 1-4.5-4.5L4.5 7",
  lock: "M3.5 7h9v6.75h-9zM5.5 7V4.75a2.5 2.5 0 0 1 5 0V7",
  theme: `${RING}v12.5M10.2 3v10M12.3 4.5v7`,
  sliders: "M2 5h12M2 11h12M5.5 3v4M10.5 9v4",
  wand: "M2.5 13.5l7-7M11.5 1.5v2M13.5 5.5h1M7.5 2.5l.7.7M12.8 8.3l.7.7M13.5 2.5l-.3.3",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9",
  pencil: "M2.5 13.5l.6-3L11 2.6 13.4 5l-7.9 7.9zM9.5 4.1l2.4 2.4",
  clock: `${RING}M8 4.75V8l2.25 1.5`,
};

export type IconName = keyof typeof PATHS;

/** Decoration: the words beside it carry the meaning. */
export function Icon({ name, tone }: { name: IconName; tone?: Tone | "none" }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true" data-tone={tone}>
      <path d={PATHS[name]} />
    </svg>
  );
}

export function ToneIcon({ tone }: { tone: Tone | "none" }) {
  return <Icon name={tone} tone={tone} />;
}
