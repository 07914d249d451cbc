/** What is on show is true of the text and the settings that are on show. */

import { budget, CRD, configMap, expect, packed, test, WIDGET } from "./support.js";

test("the old range of releases does not stand beside a new headline", async ({ app, page }) => {
  await app.open();
  await expect(app.verdict).toContainText("Fits 1.14 to 1.21");
  const release = await app.hold("versions");
  await app.write(configMap("mine"));
  await expect(app.headline).toHaveText(/^Applies on/);
  await expect(app.verdict).not.toContainText("Fits");
  await expect(app.strip).toHaveAttribute("aria-busy", "true");
  await app.cell("1.30").hover();
  await expect(page.getByRole("tooltip")).toBeHidden();
  await release();
  await expect(app.verdict).toContainText("Fits 1.5 to");
});

test("during a recheck, a finding leads to its own text and can be fixed", async ({ app, page }) => {
  const text = `${budget("one")}---\n${budget("two")}`;
  await app.open();
  await app.choose({ "a.yaml": text });
  await expect(app.findings).toContainText(["a.yaml:1", "a.yaml:8"]);
  const release = await app.hold("check");
  await app.editor.pressSequentially("# above\n");
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("# below");

  await app.button("a.yaml:8").click();
  await expect.poll(() => app.selectedText()).toBe("policy/v1beta1");
  await expect(page.locator(".cm-lineNumbers .cm-activeLineGutter")).toHaveText("9");
  await app.button("Fix…").last().click();
  await expect(app.dialog).toContainText("Working out the changes");
  await release();
  await app.button("Apply").click();
  const fixed = `${budget("one")}---\n${budget("two").replace("v1beta1", "v1")}`;
  expect(await app.downloadText()).toBe(`# above\n${fixed}# below`);
});

const LINK = packed(
  JSON.stringify({
    files: [{ name: "theirs.yaml", text: configMap("theirs") }],
    installed: [],
    settings: { kubernetes: "1.30", eachFile: true },
  }),
);

async function setNamespace(app) {
  await app.button("Cluster: File by file").click();
  await app.dialog.getByRole("textbox", { name: "Namespace" }).fill("default");
  await app.button("Save").click();
  await expect(app.button("Cluster: File by file · -n default")).toBeVisible();
}

test("an example's settings leave with it, but the user's own choices stay", async ({ app }) => {
  await app.open();
  await app.button("Removed API").click();
  await setNamespace(app);
  await app.cell("1.22").click();
  await app.choose({ "1-crd.yaml": CRD, "2-widget.yaml": WIDGET });
  await expect(app.button("Cluster: -n default")).toBeVisible();
  await expect(app.headline).toHaveText("1 of 2 objects will be refused on 1.22");
  await app.button("Undo").click();
  await expect(app.button("Cluster: File by file · -n default")).toBeVisible();
});

test("a link's settings leave with the last of its files", async ({ app }) => {
  await app.open(LINK);
  await setNamespace(app);
  await app.write(configMap("mine"));
  await expect(app.button("Cluster: -n default")).toBeVisible();
  await app.button("Undo").click();

  await app.choose({ "1-crd.yaml": CRD, "2-widget.yaml": WIDGET });
  await expect(app.release).toHaveValue("1.30");
  await app.files.getByText("theirs.yaml").click();
  await app.button("Remove file").click();
  await expect(app.findings).toContainText(["crd-not-established"]);
  await expect(app.release).not.toHaveValue("1.30");
});

test("with a syntax error, no count suggests that the other objects apply", async ({ app }) => {
  await app.open();
  await app.write([configMap("a"), configMap("b", "data: [\n"), configMap("Bad"), configMap("d")].join("---\n"));
  await expect(app.findings).toContainText(["syntax-invalid", "name-invalid"]);
  await expect(app.headline).toHaveText(/^This will be refused on/);
  await expect(app.verdict).toContainText("The apply stops at text that cannot be read");
});

test("a resource fits no release that cannot hold its installed CRD", async ({ app }) => {
  await app.open();
  await app.write(WIDGET);
  await app.tab("Installed").click();
  await app.write(CRD);
  await expect(app.verdict).toContainText("Fits 1.16 to");
  await app.tab("Manifests").click();
  await app.write(`${WIDGET}spec: 7\n`);
  await expect(app.verdict).toContainText("Fits no release");
});

test("the Cluster dialog stays open until its fields can be used", async ({ app }) => {
  await app.open();
  await app.button("Cluster: Defaults").click();
  for (const [name, wrong, objection, right] of [
    ["Namespace", "My_NS", "No cluster can have the namespace", "my-ns"],
    ["Feature gates", "SidecarContainer=false", "did you mean SidecarContainers", ""],
    ["Feature gates", "SidecarContainers", "Gate=true", "SidecarContainers=false"],
    ["Extra APIs", "nonsense", "nonsense", ""],
  ]) {
    const field = app.dialog.getByRole("textbox", { name: new RegExp(`^${name}`) });
    await field.fill(wrong);
    await app.button("Save").click();
    await expect(app.dialog.getByRole("alert")).toContainText(objection);
    await expect(field).toBeFocused();
    await field.fill(right);
  }
  await app.button("Save").click();
  await expect(app.button("Cluster: -n my-ns · 1 gate")).toBeVisible();
});
