import { hasFixes, propose } from "../model/fixes.js";
import { report, view } from "../model/results.js";
import { Button } from "./Button.js";
import { FindingList } from "./FindingList.js";
import { Pane } from "./Pane.js";
import { PlanView } from "./PlanView.js";
import { RuleReference } from "./RuleReference.js";

const VIEWS = { findings: FindingList, plan: PlanView, rules: RuleReference };

function select(wanted: typeof view.value): void {
  view.value = wanted;
}

export function ResultsPane() {
  const tabs: { value: typeof view.value; title: string; count?: number }[] = [
    { value: "findings", title: "Findings", count: report.value.value?.diagnostics.length },
    { value: "plan", title: "Plan" },
    { value: "rules", title: "Rules" },
  ];
  const fixAll = hasFixes.value && (
    <Button look="primary small" icon="wand" onClick={() => propose({ unsafe: false })}>
      Fix all…
    </Button>
  );
  const View = VIEWS[view.value];
  return (
    <Pane label="Results" selected={view.value} onSelect={select} tabs={tabs} tools={fixAll}>
      <div class="scroller" key={view.value}>
        <View />
      </div>
    </Pane>
  );
}
