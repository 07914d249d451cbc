import "./Diff.css";
import { useSignal } from "@preact/signals";
import type { StructuredPatchHunk } from "diff";
import type { Rewrite } from "../engine/operations.js";
import { counted } from "../model/wording.js";
import { Button } from "./Button.js";
import { Listing } from "./Listing.js";

const HUNKS_A_PAGE = 100;

function Hunk({ hunk }: { hunk: StructuredPatchHunk }) {
  return (
    <>
      <span class="quiet">Line {hunk.oldStart}</span>
      {hunk.lines.map((line, index) => {
        const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
        return <Line key={index}>{`${line[0]} ${line.slice(1)}`}</Line>;
      })}
    </>
  );
}

export function Diff({ rewrites }: { rewrites: Rewrite[] }) {
  const limit = useSignal(HUNKS_A_PAGE);
  function showMore() {
    limit.value *= 2;
  }
  const all = rewrites.flatMap(({ name, hunks }) => (hunks ?? [undefined]).map((hunk) => ({ name, hunk })));
  return (
    <>
      {[...Map.groupBy(all.slice(0, limit.value), ({ name }) => name)].map(([name, parts]) => (
        <figure class="diff" key={name}>
          <figcaption>{name}</figcaption>
          <Listing>
            {parts.map(({ hunk }) => (hunk ? <Hunk key={hunk.oldStart} hunk={hunk} /> : "Too many changes to show."))}
          </Listing>
        </figure>
      ))}
      {all.length > limit.value && (
        <div class="row">
          <span class="quiet">{counted(all.length - limit.value, "more change")}</span>
          <Button onClick={showMore}>Show more</Button>
        </div>
      )}
    </>
  );
}
