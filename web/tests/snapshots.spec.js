import { readFileSync } from "node:fs";
import { configMap, expect, test } from "./support.js";

const SAMPLE = new URL("../../crates/kubefit/tests/samples/snapshot-format-1.yaml", import.meta.url);

test("a snapshot goes among the installed files, and brings its release", async ({ app, page }) => {
  await app.open();
  await app.choose({ "app.yaml": configMap("settings", "  namespace: shpo\n") });
  await expect(app.headline).toHaveText(/^Applies on/);

  await app.choose({ "cluster.yaml": readFileSync(SAMPLE, "utf8") });
  await expect(app.headline).toHaveText(/refused on 1\.34$/);
  await expect(app.findings).toContainText(["namespace-missing"]);
  await expect(page.getByRole("radio", { name: /^1\.34/ })).toBeChecked();
});
