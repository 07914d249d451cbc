import { strFromU8, unzipSync } from "fflate";
import { configMap, expect, manifest, test, WIDGET } from "./support.js";

test("the plan runs from left to right, and can be copied and downloaded", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.open();
  await app.button("Webhook not ready").click();
  await app.button("See the plan").click();
  await expect(app.tab("Plan")).toBeFocused();

  const steps = page.getByRole("list", { name: "Stages" }).locator("> li");
  await expect(steps).toHaveText([
    /^Stage 1.*Deployment.*guard/,
    /Wait for.*Deployment guard.*webhook/,
    /^Stage 2.*Ingress.*web/,
  ]);
  const [first, wait, second] = await steps.evaluateAll((all) => all.map((step) => step.getBoundingClientRect().x));
  expect(first).toBeLessThan(wait);
  expect(wait).toBeLessThan(second);

  await app.button("Copy the manifest of stage 2").click();
  await expect.poll(() => app.clipboard()).toContain("kind: Ingress");
  await app.button("Copy script").click();
  await expect.poll(() => app.clipboard()).toMatch(/^#!\/bin\/sh/);

  const files = unzipSync((await app.download("Download all")).bytes);
  expect(Object.keys(files)).toEqual(["01.yaml", "02.yaml", "apply.sh"]);
  expect(strFromU8(files["apply.sh"])).toBe(await app.clipboard());
});

test("the plan says what it leaves out", async ({ app }) => {
  await app.open();
  await app.write(`${configMap("good")}---\n${configMap("bad", "dat: {}\n")}`);
  await app.tab("Plan").click();
  await expect(app.results.getByRole("alert")).toContainText("The plan is incomplete");
  const leftOut = app.results.getByRole("list", { name: "Left out" });
  await expect(leftOut).toContainText("ConfigMap bad at shop.yaml");
  await expect(app.findings).toContainText(["field-unknown"]);

  await app.write(`${configMap("good")}---\nkind: [`);
  await expect(leftOut).toContainText("Text at shop.yaml");
  await app.write(
    `${configMap("good")}---\n${configMap("locked", "sops:\n  mac: ENC[AES256_GCM,data:x]\n  version: 3.9.0\n")}`,
  );
  await expect(app.findings).toContainText(["file-encrypted"]);
  await expect(leftOut).toContainText("encrypted");
});

test("a plan that may fail says so, and shows its warnings", async ({ app }) => {
  await app.open();
  await app.write(WIDGET);
  await app.tab("Plan").click();
  await expect(app.results.getByRole("alert")).toContainText("The plan may fail");
  await expect(app.findings).toContainText(["crd-missing"]);
  await expect(app.results.getByRole("list", { name: "Assumed" })).toContainText("Widget");
});

test("a downloaded plan keeps a Secret from other users", async ({ app }) => {
  await app.open();
  await app.write(manifest("v1", "Secret", "password"));
  await app.tab("Plan").click();
  const { bytes } = await app.download("Download all");
  // Each entry of a zip's central directory has its Unix mode 40 bytes after its signature.
  const entries = [...bytes.toString("latin1").matchAll(new RegExp(String.fromCharCode(80, 75, 1, 2), "g"))];
  expect(entries.map(({ index }) => bytes.readUInt16LE(index + 40).toString(8))).toEqual(["100600", "100755"]);
});
