/** Injected into the CommonJS bundles, which have no `import.meta`. */

import { pathToFileURL } from "node:url";

const url = pathToFileURL(__filename).href;

export { url as "import.meta.url" };
