import "./App.css";
import { view } from "../model/results.js";
import { FixDialog } from "./FixDialog.js";
import { Header } from "./Header.js";
import { InputPane } from "./InputPane.js";
import { Intake } from "./Intake.js";
import { Pickers } from "./Pickers.js";
import { Problem } from "./Problem.js";
import { ReleaseStrip } from "./ReleaseStrip.js";
import { ResultsPane } from "./ResultsPane.js";
import { Verdict } from "./Verdict.js";

export function App() {
  return (
    <>
      <Header />
      <main>
        <Problem />
        <section class="overview" aria-label="Verdict">
          <Verdict />
          <Pickers />
          <ReleaseStrip />
        </section>
        <div class="panes" data-view={view}>
          <InputPane />
          <ResultsPane />
        </div>
        <FixDialog />
        <Intake />
      </main>
    </>
  );
}
