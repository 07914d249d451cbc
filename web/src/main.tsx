import "./ui/theme.css";
import "./ui/controls.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { starter } from "./examples/index.js";
import { followAddress } from "./model/address.js";
import { preferences } from "./model/preferences.js";
import { loaded } from "./model/results.js";
import { hasUnsavedEdits, openExample } from "./model/workspace.js";
import { App } from "./ui/App.js";

effect(() => {
  document.documentElement.dataset.theme = preferences.value.theme ?? "system";
});

// Manifests hold secrets and are never stored, so leaving the page would lose them.
window.addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits()) event.preventDefault();
});

if (!(await followAddress())) openExample(starter);
render(<App />, document.getElementById("app") as HTMLElement);

// Only now are all files in the browser's cache, from which the service worker takes them.
if ((await loaded) && import.meta.env.PROD) await navigator.serviceWorker?.register("./service-worker.js");
