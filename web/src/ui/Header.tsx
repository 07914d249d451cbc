import "./Header.css";
import { useSignal } from "@preact/signals";
import { examples } from "../examples/index.js";
import logo from "../logo.svg";
import { openExample } from "../model/actions.js";
import { prefer, preferences } from "../model/preferences.js";
import { example, hasManifests } from "../model/workspace.js";
import { Button } from "./Button.js";
import { Icon } from "./Icon.js";
import { ShareDialog } from "./ShareDialog.js";

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (preferences.value.theme ?? system) === "dark" ? "light" : "dark";
  // Switching back hands the choice to the system again.
  prefer({ theme: theme === system ? undefined : theme });
}

export function Header() {
  const isSharing = useSignal(false);
  const setSharing = (value: boolean) => () => {
    isSharing.value = value;
  };
  return (
    <header class="masthead">
      <h1>
        <img src={logo} alt="" width="24" height="24" /> kubefit
      </h1>
      <p class="promise quiet">
        <Icon name="lock" /> Nothing leaves your browser
      </p>
      <nav aria-label="Examples">
        <span class="quiet">Examples</span>
        {examples.map((each) => (
          <button
            key={each.title}
            type="button"
            aria-current={each === example.value}
            onClick={() => openExample(each)}
          >
            {each.title}
          </button>
        ))}
      </nav>
      <div class="row">
        <Button icon="link" disabled={!hasManifests.value} onClick={setSharing(true)}>
          Share
        </Button>
        <Button look="plain" icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </div>
      {isSharing.value && <ShareDialog onClose={setSharing(false)} />}
    </header>
  );
}
