/** As plain a static host as there is: a sub-path, no special headers, and no content type for wasm. */

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

export const DIST = new URL("../dist/", import.meta.url);

const SUB_PATH = "/tools/kubefit/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * `requests` lists each path that was asked for. `alter(name, body)` may change a file, or return nothing for a 404.
 * While `trouble(response)` is set, it answers every request instead.
 */
export async function startHost() {
  const host = { requests: [], alter: (_, body) => body };
  const server = createServer(async (request, response) => {
    host.requests.push(request.url);
    if (host.trouble) return host.trouble(response);
    const { pathname } = new URL(request.url, host.url);
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const file = pathname.startsWith(SUB_PATH) && (await readFile(new URL(`./${name}`, DIST)).catch(() => undefined));
    const body = file && host.alter(name, file);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
  host.stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return host;
}
