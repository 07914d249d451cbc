/** The page as a user finds its parts: by role and name. */

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";

export class App {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.verdict = page.getByRole("status", { name: "Verdict" });
    this.headline = this.verdict.getByRole("heading");
    this.editor = page.getByRole("textbox", { name: /^Text of/ });
    this.results = page.getByRole("region", { name: "Results" });
    this.findings = this.results.locator(".finding");
    this.files = page.getByRole("radiogroup", { name: /^Files/ });
    this.strip = page.getByRole("radiogroup", { name: "Outcome on each release" });
    this.release = page.getByRole("combobox", { name: "Kubernetes" });
    this.applier = page.getByRole("combobox", { name: "Applied with" });
    this.lastChange = page.getByRole("status", { name: "Last change" });
    this.dialog = page.getByRole("dialog");
  }

  async open(fragment = "") {
    await this.page.goto(this.url + fragment);
    await this.settle();
  }

  /** Waits until all that is shown is up to date. */
  async settle() {
    await expect(this.strip.getByRole("radio").first()).toBeAttached();
    await this.page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name });
  }

  /** The part of the strip that shows a release. */
  cell(release) {
    return this.strip.locator("label").filter({ has: this.page.getByText(release, { exact: true }) });
  }

  /** Replaces the text of the file on show. */
  async write(text) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Pastes through the real clipboard, wherever the focus is. */
  async paste(text) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async rename(name) {
    await this.page.getByRole("button", { name: /^Rename ./ }).click();
    await this.dialog.getByRole("textbox").fill(name);
    await this.button("Rename").click();
  }

  /** Makes the workers hold their answers to some operations back, as if those took for ever. Returns the release. */
  async hold(...operations) {
    const inWorkers = (work) => Promise.all(this.page.workers().map((worker) => worker.evaluate(work, operations)));
    await inWorkers((held) => {
      const answer = self.onmessage;
      const { promise, resolve } = Promise.withResolvers();
      self.release = resolve;
      self.onmessage = (event) =>
        held.includes(event.data.operation) ? promise.then(() => answer(event)) : answer(event);
    });
    return () => inWorkers(() => self.release());
  }

  /** Opens files, given as an object of names and contents. */
  async choose(files) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open files").click();
    const toPayload = ([name, content]) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(content) });
    const names = String(await this.fileNames()) + (await this.editor.textContent());
    await (await chooser).setFiles(Object.entries(files).map(toPayload));
    await expect.poll(async () => String(await this.fileNames()) + (await this.editor.textContent())).not.toBe(names);
    await expect(this.lastChange).toHaveText(/^Added \d+ file/);
  }

  async download(buttonName) {
    const started = this.page.waitForEvent("download");
    await this.button(buttonName).click();
    const download = await started;
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** Downloads several files, and gives each one's name and bytes. */
  async downloadAll(buttonName = "Download") {
    const files = unzipSync((await this.download(buttonName)).bytes);
    return Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes)]));
  }

  /** Downloads the one file, as text. */
  async downloadText() {
    return String((await this.download("Download")).bytes);
  }

  fileNames() {
    return this.files.locator("label").evaluateAll((labels) => labels.map(({ title }) => title));
  }

  selectedText() {
    return this.page.evaluate(() => getSelection().toString());
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
