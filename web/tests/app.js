/** The page as a user finds its parts: by role and name. */

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";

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

  /** Opens files, given as an object of names and contents. */
  async choose(files) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open files").click();
    const toPayload = ([name, content]) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(content) });
    await (await chooser).setFiles(Object.entries(files).map(toPayload));
    await expect(this.page.getByText(/^Added \d+ file/)).toBeVisible();
  }

  async download(buttonName) {
    const started = this.page.waitForEvent("download");
    await this.button(buttonName).click();
    const download = await started;
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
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
