import "./ClusterDialog.css";
import type { ComponentProps } from "preact";
import { useId } from "preact/hooks";
import { choose, type Settings, settings } from "../model/settings.js";
import { counted } from "../model/wording.js";
import { Button } from "./Button.js";
import { Dialog } from "./Dialog.js";

const GATES_PATTERN = String.raw`[\s,]*(\w+=(true|false)([\s,]+|$))*`;

/** How the cluster differs from the defaults, in a few words. */
export function describeCluster({ namespace, eachFile, fresh, featureGates = {}, apis = [] }: Settings): string {
  const gates = Object.keys(featureGates).length;
  const differences = [
    eachFile && "File by file",
    fresh && "Fresh",
    namespace && `-n ${namespace}`,
    gates > 0 && counted(gates, "gate"),
    apis.length > 0 && counted(apis.length, "API"),
  ];
  return differences.filter(Boolean).join(" · ") || "Defaults";
}

function toSettings(form: FormData): Settings {
  const words = (name: string) => String(form.get(name)).match(/[^\s,]+/g) ?? [];
  const gates = words("featureGates").map((word) => word.split("="));
  return {
    namespace: String(form.get("namespace")).trim() || undefined,
    eachFile: form.has("eachFile"),
    fresh: form.has("fresh"),
    featureGates: Object.fromEntries(gates.map(([gate, state]) => [gate, state === "true"])),
    apis: words("apis"),
  };
}

function Setting({ label, hint, ...input }: { label: string; hint: string } & ComponentProps<"input">) {
  return (
    <label class="setting">
      <strong>{label}</strong>
      <input class={input.type ? undefined : "field"} autocomplete="off" spellcheck={false} {...input} />
      <small>{hint}</small>
    </label>
  );
}

export function ClusterDialog({ onClose }: { onClose: () => void }) {
  const id = useId();
  const { namespace, eachFile, fresh, featureGates = {}, apis = [] } = settings.value;
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    choose(toSettings(new FormData(event.currentTarget as HTMLFormElement)));
    onClose();
  }
  const save = (
    <Button look="primary" type="submit" form={id}>
      Save
    </Button>
  );
  return (
    <Dialog title="Your cluster" onClose={onClose} actions={save}>
      <form id={id} class="stack" onSubmit={onSubmit}>
        <Setting
          type="checkbox"
          name="eachFile"
          defaultChecked={eachFile}
          label="Apply file by file"
          hint="Each file is an apply of its own, with time between for CRDs to be established."
        />
        <Setting
          type="checkbox"
          name="fresh"
          defaultChecked={fresh}
          label="The cluster is fresh"
          hint="It holds only what you list as installed, so a missing namespace or CRD is an error."
        />
        <Setting
          name="namespace"
          defaultValue={namespace}
          placeholder="default"
          label="Namespace"
          hint="For objects that name none, as with kubectl apply -n."
        />
        <Setting
          name="featureGates"
          defaultValue={Object.entries(featureGates)
            .map(([gate, isOn]) => `${gate}=${isOn}`)
            .join(", ")}
          pattern={GATES_PATTERN}
          title="Gate=true or Gate=false, with commas between"
          label="Feature gates"
          hint="Those that differ from the defaults, such as SidecarContainers=false."
        />
        <Setting
          name="apis"
          defaultValue={apis.join(", ")}
          label="Extra APIs"
          hint="Off-by-default versions that are served, such as resource.k8s.io/v1beta1."
        />
      </form>
    </Dialog>
  );
}
