import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { foreground } from "../model/results.js";
import { choose, type Settings, settings } from "../model/settings.js";
import { counted, messageOf } from "../model/wording.js";
import { Button } from "./Button.js";
import { Dialog } from "./Dialog.js";
import { Setting } from "./Setting.js";

type Field = "namespace" | "featureGates" | "apis";
type Objections = Partial<Record<Field, string>>;

const TEXT_FIELDS: Field[] = ["namespace", "featureGates", "apis"];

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

function wordsOf(form: FormData, field: Field): string[] {
  return String(form.get(field)).match(/[^\s,]+/g) ?? [];
}

function toSettings(form: FormData): Settings {
  const gates = wordsOf(form, "featureGates").map((word) => word.split("="));
  return {
    namespace: String(form.get("namespace")).trim() || undefined,
    eachFile: form.has("eachFile"),
    fresh: form.has("fresh"),
    featureGates: Object.fromEntries(gates.map(([gate, state]) => [gate, state === "true"])),
    apis: wordsOf(form, "apis"),
  };
}

/** The checker is asked about each field alone, so that its answer can stand beside that field. */
async function objectionsTo(form: FormData): Promise<Objections> {
  const entered = toSettings(form);
  const objections: Objections = {};
  for (const field of TEXT_FIELDS) {
    await foreground.ask("validate", { [field]: entered[field] }).catch((error) => {
      objections[field] = messageOf(error);
    });
  }
  if (!wordsOf(form, "featureGates").every((word) => /^\w+=(true|false)$/.test(word))) {
    objections.featureGates = "Write `Gate=true` or `Gate=false`, with commas between.";
  }
  return objections;
}

/** What the user left alone may belong to an example or a link, and must not become their own. */
function changed(entered: Settings): Settings {
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(settings.value[name as keyof Settings]);
  return Object.fromEntries(Object.entries(entered).filter(differs));
}

export function ClusterDialog({ onClose }: { onClose: () => void }) {
  const id = useId();
  const objections = useSignal<Objections>({});
  const { namespace, eachFile, fresh, featureGates = {}, apis = [] } = settings.value;
  async function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const entered = new FormData(form);
    objections.value = await objectionsTo(entered);
    // The user may have closed the dialog while the checker was busy.
    if (!form.isConnected) return;
    const wrong = TEXT_FIELDS.find((field) => objections.value[field]);
    if (wrong) return form.querySelector<HTMLElement>(`[name=${wrong}]`)?.focus();
    choose(changed(toSettings(entered)));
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
          objection={objections.value.namespace}
          placeholder="default"
          label="Namespace"
          hint="For objects that name none, as with kubectl apply -n."
        />
        <Setting
          name="featureGates"
          defaultValue={Object.entries(featureGates)
            .map(([gate, isOn]) => `${gate}=${isOn}`)
            .join(", ")}
          objection={objections.value.featureGates}
          label="Feature gates"
          hint="Those that differ from the defaults, such as SidecarContainers=false."
        />
        <Setting
          name="apis"
          defaultValue={apis.join(", ")}
          objection={objections.value.apis}
          label="Extra APIs"
          hint="Off-by-default versions that are served, such as resource.k8s.io/v1beta1."
        />
      </form>
    </Dialog>
  );
}
