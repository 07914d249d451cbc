import "./Causes.css";
import type { Cause, ObjectName } from "kubefit";
import { counted } from "../model/wording.js";
import { Placeholder } from "./Callout.js";
import { ToneIcon } from "./Icon.js";
import { Message } from "./Message.js";

const MOST_SHOWN = 50;
const MOST_OBJECTS_NAMED = 5;

function named({ kind = "object", namespace, name }: ObjectName): string {
  return name ? `${kind} ${namespace ? `${namespace}/` : ""}${name}` : kind;
}

function subjectOf({ object, likewise, path, file }: Cause): string {
  const objects = [...(object ? [object] : []), ...likewise];
  const more = objects.length > MOST_OBJECTS_NAMED ? ` and ${objects.length - MOST_OBJECTS_NAMED} more` : "";
  const names = objects.slice(0, MOST_OBJECTS_NAMED).map(named).join(", ") + more;
  return [names, path, file].filter(Boolean).join(" · ");
}

function Words({ cause: { message, help, cluster, isElsewhere, rule } }: { cause: Cause }) {
  return (
    <div class="finding-text">
      <Message text={message} />
      {isElsewhere && <p class="quiet">No check of the manifests can show this.</p>}
      {cluster && <Message class="quiet" text={cluster} />}
      {help && <Message class="quiet" text={help} />}
      <span class="rule-name">{rule}</span>
    </div>
  );
}

function Failure({ causes: [likeliest, ...rivals] }: { causes: Cause[] }) {
  if (!likeliest) return null;
  return (
    <li class="finding">
      <ToneIcon tone={likeliest.severity} />
      <div>
        <span class="unseen">{likeliest.severity}:</span>
        <p class="cause-subject quiet">{subjectOf(likeliest)}</p>
        <Words cause={likeliest} />
        {rivals.length > 0 && (
          <details class="rivals">
            <summary>{counted(rivals.length, "less likely cause")}</summary>
            <div class="stack">
              {rivals.map((rival) => (
                <Words key={rival.rule} cause={rival} />
              ))}
            </div>
          </details>
        )}
      </div>
    </li>
  );
}

/** The causes of a pasted error, but for those that a finding tells better. */
export function Causes({ causes }: { causes: Cause[] }) {
  if (causes.length === 0) {
    return (
      <Placeholder tone="note" title="Not recognised">
        kubefit knows the errors of kubectl, Helm, kustomize, Argo CD, Flux and the API server.
      </Placeholder>
    );
  }
  const open = causes.filter(({ isFound }) => !isFound);
  const failures = [...Map.groupBy(open, ({ failure }) => failure)];
  if (failures.length === 0) return null;
  return (
    <section class="object">
      <h3>Why it failed</h3>
      <ul>
        {failures.slice(0, MOST_SHOWN).map(([failure, group]) => (
          <Failure key={failure} causes={group} />
        ))}
      </ul>
      {failures.length > MOST_SHOWN && (
        <p class="other-findings quiet">And {counted(failures.length - MOST_SHOWN, "more cause")}.</p>
      )}
    </section>
  );
}
