/** Does the server's slow jobs, in a wasm instance of its own. */

import type { MessagePort } from "node:worker_threads";
import type { Reviewer } from "../bindings/kubefit-command.js";
import { host } from "../command/host.js";
import { call } from "../command/module.js";

/** Answers each job with its outcome, both in JSON. */
export function review(port: MessagePort): void {
  let reviewer: Reviewer | undefined;
  port.on("message", (job: string) => {
    try {
      const outcome = call((bindings) => {
        reviewer ??= new bindings.Reviewer(host);
        return reviewer.run(job);
      });
      port.postMessage(outcome);
    } catch (error) {
      reviewer = undefined;
      port.postMessage(JSON.stringify({ Failed: error instanceof Error ? error.message : String(error) }));
    }
  });
}
