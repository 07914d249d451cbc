import "./Pickers.css";
import { useSignal } from "@preact/signals";
import type { Applier } from "kubefit";
import { reference, release } from "../model/results.js";
import { choose, settings } from "../model/settings.js";
import { APPLIERS } from "../model/wording.js";
import { Button } from "./Button.js";
import { ClusterDialog, describeCluster } from "./ClusterDialog.js";
import { Icon } from "./Icon.js";

export function Pickers() {
  const isEditing = useSignal(false);
  const setEditing = (value: boolean) => () => {
    isEditing.value = value;
  };
  // A link may name a release that this page does not know.
  const releases = new Set([...(reference.value?.releases.toReversed() ?? []), release.value]);
  return (
    <div class="pickers">
      <label>
        <span>Kubernetes</span>
        <select
          class="field"
          value={release.value}
          onChange={(event) => choose({ kubernetes: event.currentTarget.value })}
        >
          {[...releases].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Icon name="chevron" />
      </label>
      <label>
        <span>Applied with</span>
        <select
          class="field"
          value={settings.value.applier}
          onChange={(event) => choose({ applier: event.currentTarget.value as Applier })}
        >
          {Object.entries(APPLIERS).map(([applier, title]) => (
            <option key={applier} value={applier}>
              {title}
            </option>
          ))}
        </select>
        <Icon name="chevron" />
      </label>
      <div>
        <span>Cluster</span>
        <Button icon="sliders" label={`Cluster: ${describeCluster(settings.value)}`} onClick={setEditing(true)}>
          <span>{describeCluster(settings.value)}</span>
        </Button>
      </div>
      {isEditing.value && <ClusterDialog onClose={setEditing(false)} />}
    </div>
  );
}
