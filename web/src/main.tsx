import "./ui/theme.css";
import "./ui/controls.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { followAddress, wouldLoseWork } from "./model/address.js";
import { preferences } from "./model/preferences.js";
import { loaded } from "./model/results.js";
import { App } from "./ui/App.js";
import { keepFocus } from "./ui/focus.js";

effect(() => {
  document.documentElement.dataset.theme = preferences.value.theme ?? "system";
});

// Manifests hold secrets and are never stored, so leaving the page would lose them.
window.addEventListener("beforeunload", (event) => {
  if (wouldLoseWork()) event.preventDefault();
});

await followAddress();
keepFocus();
render(<App />, document.getElementById("app") as HTMLElement);

// Only now are all files in the browser's cache, from which the service worker takes them.
if ((await loaded) && import.meta.env.PROD) {
  // If the browser or the host refuses it, the page still works while it is online.
  await navigator.serviceWorker?.register("./service-worker.js").catch(console.warn);
}
