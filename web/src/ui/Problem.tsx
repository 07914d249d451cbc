import { problem } from "../model/problem.js";
import { Button } from "./Button.js";
import { Callout } from "./Callout.js";

function dismiss(): void {
  problem.value = undefined;
}

export function Problem() {
  if (!problem.value) return null;
  return (
    <Callout tone="error">
      <p>{problem.value}</p>
      <Button look="plain small push" icon="cross" label="Dismiss" onClick={dismiss} />
    </Callout>
  );
}
