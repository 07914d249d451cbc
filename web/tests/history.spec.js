import { budget, configMap, crlf, expect, test } from "./support.js";

const FILES = { "a.yaml": configMap("a"), "b.yaml": configMap("b"), "c.yaml": configMap("c") };

test("text with a finding can be cleared, and brought back", async ({ app }) => {
  await app.open();
  await app.paste(configMap("Bad"));
  await expect(app.findings).toContainText(["name-invalid"]);
  await app.button("Clear").dblclick();
  await expect(app.headline).toHaveText("Will it apply?");
  await app.button("Undo").click();
  await expect(app.findings).toContainText(["name-invalid"]);
  await app.button("Redo").click();
  await expect(app.headline).toHaveText("Will it apply?");
});

test("no later action cuts the history short", async ({ app, page }) => {
  await app.open();
  await app.choose(FILES);
  await app.button("Remove file").dblclick();
  await expect(app.editor).toHaveAccessibleName("Text of c.yaml");
  await app.button("Removed API").click();
  await app.button("Dry run blocked").dblclick();
  await app.editor.pressSequentially("#");
  await app.release.selectOption("1.30");

  for (const step of ["Edited", "Dry run blocked", "Removed API", "Removed b.yaml", "Removed a.yaml"]) {
    await page.keyboard.press("ControlOrMeta+z");
    await expect(app.lastChange).toHaveText(new RegExp(`^Undone: .*${step}`));
  }
  expect(await app.fileNames()).toEqual(Object.keys(FILES));
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect.poll(() => app.fileNames()).toEqual(["b.yaml", "c.yaml"]);
});

test("a word is one step, deleting it is another, and undo shows the file that it changes", async ({ app, page }) => {
  await app.open();
  await app.choose(FILES);
  // The clock stands still, so that a busy machine makes no pause.
  await page.clock.setFixedTime(0);
  await app.editor.pressSequentially("#word");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await app.files.getByText("c.yaml").click();

  await app.button("Undo").click();
  await expect(app.editor).toHaveText(/^#wordapiVersion/);
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toHaveText(/^apiVersion.*name: a$/);
});

/** A linear congruential generator: `random(n)` is below `n`. */
function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const AWKWARD = {
  "1-mixed.yaml": Buffer.from(crlf(budget("mixed")).replace("\r\n", "\n")),
  "2-marked.yaml": Buffer.from(`\ufeff# 🦀\n${budget("marked")}`),
  "3-wide.yaml": Buffer.from(`\ufeff${crlf(budget("wide"))}`, "utf16le"),
  "4-latin.yaml": Buffer.from(`# Größe\n${budget("latin")}`, "latin1"),
};
const INSTALLED = Buffer.from(crlf(configMap("running")));

function actionsOn(app, random) {
  const pick = (items) => items[random(items.length)];
  const press = async (name) => (await app.button(name).isVisible()) && app.button(name).press("Enter");
  const type = async () => {
    for (let moves = random(4); moves > 0; moves--) await app.editor.press(pick(["ArrowDown", "End", "Shift+ArrowUp"]));
    await app.editor.press(pick(["x", "Enter", "Backspace", "Delete", "Alt+ArrowDown", "ControlOrMeta+]"]));
  };
  let serial = 0;
  return [
    type,
    type,
    () => app.write(pick(["é", budget("written")])),
    () => app.paste(pick([crlf(budget("pasted")), "a: 1\r\nb: 2\n"])),
    () => app.choose({ [`added-${serial}.yaml`]: budget(`added-${serial++}`) }),
    () => app.rename(`renamed-${serial++}.yaml`),
    () => press("New file"),
    () => press("Remove file"),
    () => press(pick(["Move file earlier", "Move file later"])),
    () => press(pick(["Clear", "Removed API", "Webhook not ready"])),
    () => press(pick(["Undo", "Undo", "Redo"])),
    () => app.tab(pick(["Manifests", "Manifests", "Installed"])).click(),
    async () => (await app.files.isVisible()) && pick(await app.files.locator("label").all()).click(),
    async () => {
      await app.settle();
      if (!(await app.button("Fix all…").isVisible())) return;
      await app.button("Fix all…").click();
      await expect(app.dialog).not.toContainText("Working out");
      await app.button((await app.button("Apply").isEnabled()) ? "Apply" : "Cancel").click();
    },
  ];
}

for (const seed of [1, 2, 3]) {
  test(`undoing random actions restores the files byte for byte, with seed ${seed}`, async ({ app, page }) => {
    await app.open();
    await app.choose(AWKWARD);
    await app.tab("Installed").click();
    await app.choose({ "running.yaml": INSTALLED });
    await app.tab("Manifests").click();

    const random = seeded(seed);
    const actions = actionsOn(app, random);
    for (let count = 0; count < 40; count++) {
      await actions[random(actions.length)]();
      // The two steps that opened the files must stay, or a later action would rightly take their place.
      if ((await app.button("Redo").isEnabled()) && (await app.lastChange.textContent()).includes("Added 1 file")) {
        await app.button("Redo").click();
      }
    }

    let steps = 0;
    for (; await app.button("Undo").isEnabled(); steps++) await page.keyboard.press("ControlOrMeta+z");
    expect(steps).toBeGreaterThan(10);
    await expect(app.editor).toContainText("kind: Ingress");
    await app.button("Redo").dblclick();
    expect((await app.download("Download")).bytes).toEqual(INSTALLED);
    await app.tab("Manifests").click();
    expect(await app.downloadAll()).toEqual(AWKWARD);
  });
}
