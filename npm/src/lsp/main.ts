/** `npx kubefit lsp`: one bundle, which is the server on the main thread and its reviewer in a worker. */

import { parentPort } from "node:worker_threads";
import { review } from "./reviewer.js";
import { serve } from "./server.js";

if (parentPort) review(parentPort);
else serve();
