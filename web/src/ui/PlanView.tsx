import "./PlanView.css";
import type { Stage, Wait } from "kubefit";
import { Fragment } from "preact";
import { downloadPlan } from "../model/downloads.js";
import { plan } from "../model/results.js";
import { doubtAbout } from "../model/verdict.js";
import { counted, qualifiedName } from "../model/wording.js";
import { Button, CopyButton } from "./Button.js";
import { Callout, Placeholder } from "./Callout.js";
import { FindingGroups } from "./FindingList.js";
import { Icon } from "./Icon.js";
import { Listing } from "./Listing.js";
import { Message } from "./Message.js";

/** A kind with more objects than this starts folded, and so does every kind of a stage with more than `FOLD_STAGE`. */
const FOLD_KIND = 4;
const FOLD_STAGE = 12;
const MOST_NAMES = 200;
const MOST_REMARKS = 20;

function StageCard({ stage, number }: { stage: Stage; number: number }) {
  const { objects, serverSide, manifest } = stage;
  return (
    <li class="stage">
      <div class="stage-bar">
        <h3>Stage {number}</h3>
        <span class="quiet">{counted(objects.length, "object")}</span>
        <CopyButton look="plain small push" label={`Copy the manifest of stage ${number}`} text={manifest} />
      </div>
      {serverSide && <p class="badge">server-side apply</p>}
      {[...Map.groupBy(objects, ({ kind }) => kind)].map(([kind, alike]) => (
        <details key={kind} open={alike.length <= FOLD_KIND && objects.length <= FOLD_STAGE}>
          <summary>
            <Icon name="chevron" /> <span>{kind}</span> <span class="quiet">{alike.length}</span>
          </summary>
          <ul class="quiet">
            {alike.slice(0, MOST_NAMES).map((object, index) => (
              <li key={index}>{qualifiedName(object)}</li>
            ))}
            {alike.length > MOST_NAMES && <li>and {alike.length - MOST_NAMES} more</li>}
          </ul>
        </details>
      ))}
    </li>
  );
}

function Waits({ waits }: { waits: Wait[] }) {
  return (
    <li class="waits">
      <h3>
        <Icon name="clock" /> {waits.length > 0 ? "Wait for" : "Then"}
      </h3>
      <ul>
        {waits.map((wait, index) => (
          <li key={index}>
            <p>
              <strong>{wait.kind}</strong> {qualifiedName(wait)}
            </p>
            <Message class="quiet" text={wait.reason} />
          </li>
        ))}
      </ul>
    </li>
  );
}

function Remarks({ title, remarks }: { title: string; remarks: string[] }) {
  if (remarks.length === 0) return null;
  return (
    <section class="remarks">
      <h3>{title}</h3>
      <ul aria-label={title}>
        {remarks.slice(0, MOST_REMARKS).map((remark, index) => (
          <li key={index}>
            <Message text={remark} />
          </li>
        ))}
        {remarks.length > MOST_REMARKS && <li>And {remarks.length - MOST_REMARKS} more.</li>}
      </ul>
    </section>
  );
}

export function PlanView() {
  if (plan.error.value)
    return (
      <Placeholder tone="error" title="No plan">
        {plan.error.value}
      </Placeholder>
    );
  const current = plan.value.value;
  if (!current) {
    return (
      <div aria-busy={plan.isStale.value}>
        <Placeholder tone="none" title={plan.isStale.value ? "Planning…" : "No plan yet"}>
          A plan is an order in which kubectl applies the manifests the first time.
        </Placeholder>
      </div>
    );
  }
  const { stages, files, diagnostics, kubernetes, leftOut, assumptions } = current;
  const doubt = doubtAbout(current);
  const planned = stages.reduce((sum, { objects }) => sum + objects.length, 0);
  const script = files.at(-1);
  return (
    <div aria-busy={plan.isStale.value}>
      <div class="plan stack">
        {doubt && (
          <Callout tone={doubt.tone}>
            <Message text={doubt.text} />
          </Callout>
        )}
        <Remarks
          title="Left out"
          remarks={leftOut.map(({ what, file, line, reason }) => `${what} at ${file}:${line}: ${reason}`)}
        />
        <Remarks title="Assumed" remarks={assumptions} />
        {script && stages.length > 0 && (
          <div class="row plan-bar">
            <p>
              <strong>{counted(stages.length, "stage")}</strong> for {counted(planned, "object")}, with kubectl on{" "}
              {kubernetes}
            </p>
            <CopyButton text={script.text} disabled={plan.isStale.value}>
              Copy script
            </CopyButton>
            <Button
              icon="download"
              disabled={plan.isStale.value}
              title="The script and its manifests, as a zip file"
              onClick={() => downloadPlan(current)}
            >
              Download all
            </Button>
          </div>
        )}
        {script && stages.length > 0 && (
          <>
            <ol class="stages" aria-label="Stages">
              {stages.map((stage, index) => (
                <Fragment key={index}>
                  <StageCard stage={stage} number={index + 1} />
                  {(index < stages.length - 1 || stage.waits.length > 0) && <Waits waits={stage.waits} />}
                </Fragment>
              ))}
            </ol>
            <details>
              <summary>
                <Icon name="chevron" /> <span>Read {script.name}</span>
              </summary>
              <Listing>{script.text}</Listing>
            </details>
          </>
        )}
      </div>
      <FindingGroups diagnostics={diagnostics} />
    </div>
  );
}
