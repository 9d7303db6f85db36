// The page of examples, as a visitor uses it.
import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { BACKENDS, ROOT, colors, difference, inBrowser, pixel, until } from "./harness.js";

/** @import { Tab } from "./harness.js" */

const WINDOW = { width: 860, height: 640 };
/** Quicker to draw. */
const SMALL_WINDOW = { width: 480, height: 540 };
/** In both windows: a part of the stage that has no statistics, a point on it, and a point beside it. */
const MIDDLE = { x: 130, y: 200, width: 260, height: 170 };
const [ON_STAGE, ON_HEADER] = [{ x: 240, y: 250 }, { x: 240, y: 10 }];
const GOLD = [0xff, 0xc9, 0x4a];

const asset = (/** @type {string} */ name) => join(ROOT, "assets", name);
const notes = (/** @type {Tab} */ tab) => tab.stage.$eval("#notes", (element) => element.textContent);
const scratch = mkdtempSync(join(tmpdir(), "tempora-"));
after(() => rmSync(scratch, { recursive: true }));

/** @param {Tab} tab @param {string} path @param {import("puppeteer-core").Viewport} [viewport] */
async function visit(tab, path, viewport) {
  await tab.rationFrames();
  await tab.open(`site/${path}`, viewport);
  await tab.reaches("running");
}

/** @param {Tab} tab @param {string} name */
async function assertPlays(tab, name) {
  await tab.reaches("running");
  const pictures = await tab.changes(0.001, MIDDLE, name);
  assert.ok(pictures.every((picture) => colors(picture, MIDDLE) > 8), `${name} is blank`);
}

for (const backend of BACKENDS) {
  inBrowser(backend, {
    async "each program is a click away, and moves"(tab) {
      await visit(tab, "#player", WINDOW);
      for (const program of await tab.page.$$eval("nav a", (links) => links.map((link) => link.hash.slice(1)))) {
        await tab.page.click(`nav a[href="#${program}"]`);
        await until(`${program} opens`, () => tab.stage.url().endsWith(program));
        await assertPlays(tab, `page-${program}`);
        assert.equal(await tab.page.$eval("#adapter", (element) => element.textContent), backend);
      }
    },

    async "the swarm's slider follows the pointer and the keys"(tab) {
      await visit(tab, "stage.html?program=swarm");
      // The track is gold up to the knob, and has a stop every 20 pixels.
      const isAt = async (/** @type {number} */ stop) => {
        const picture = await tab.picture("swarm-slider");
        const isGold = (/** @type {number} */ offset) => pixel(picture, 16 + 20 * stop + offset, 36).join() === GOLD.join();
        return isGold(-10) && !isGold(10);
      };
      await until("the slider is in the middle", () => isAt(4));
      await tab.page.mouse.click(36, 36);
      await until("the slider follows the click", () => isAt(1));
      await tab.page.keyboard.press("ArrowRight");
      await until("the slider follows the key", () => isAt(2));
    },

    async "the platformer scrolls only when a key is held, and can be played again after Escape"(tab) {
      await visit(tab, "stage.html?program=platformer", { width: 320, height: 180 });
      const ground = { x: 0, y: 153, width: 320, height: 5 };
      assert.equal(difference(...(await tab.changes(0.001)), ground), 0);
      await tab.page.keyboard.down("ArrowRight");
      await tab.changes(0.05, ground, "platformer-running");

      await tab.page.keyboard.press("Escape");
      await tab.picture("platformer-ended");
      await tab.reaches("ended");
      await tab.page.keyboard.press("Enter");
      await tab.reaches("running");
    },

    async "the horde game pauses at a key"(tab) {
      await visit(tab, "stage.html?program=horde", { width: 320, height: 180 });
      const field = { x: 0, y: 60, width: 80, height: 60 };
      await tab.changes(0.01, field);
      await tab.page.keyboard.press("p");
      await until("the monsters stand still", async () => difference(await tab.picture(), await tab.picture("horde-paused"), field) === 0);
    },

    async "dropped files and folders play"(tab) {
      await visit(tab, "#platformer", SMALL_WINDOW);
      await tab.drop([asset("sprites.png"), asset("sprites.json")], ON_STAGE);
      await assertPlays(tab, "dropped-sheet");
      assert.equal(await notes(tab), "Playing sprites.json\n");
      await tab.drop([asset("")], ON_HEADER);
      await assertPlays(tab, "dropped-folder");
      assert.equal(await notes(tab), "Playing assets/fireworks.ron\n");
    },
  });
}

inBrowser("WebGL2", {
  async "a sheet in UTF-16 plays from the file picker, by the keyboard alone"(tab) {
    const sheet = join(scratch, "<b>héros.json");
    writeFileSync(sheet, `\uFEFF${readFileSync(asset("sprites.json"), "utf8")}`, "utf16le");
    await visit(tab, "#platformer", SMALL_WINDOW);
    await tab.page.keyboard.press("Tab");
    const picker = tab.page.waitForFileChooser();
    // A key could overtake the request to be told of the picker.
    assert.equal(await tab.page.evaluate(() => document.activeElement.textContent), "choose files");
    await tab.page.keyboard.press("Enter");
    await (await picker).accept([sheet, asset("sprites.png")]);
    await until("the player opens", () => tab.stage.url().endsWith("player"));
    await assertPlays(tab, "picked-sheet");
    assert.equal(await notes(tab), "Playing <b>héros.json\n");
  },

  async "a drop that cannot play says why"(tab) {
    const [broken, other] = [join(scratch, "broken.ron"), join(scratch, "notes.txt")];
    writeFileSync(broken, "(\n  sheets: {,\n)");
    copyFileSync(join(ROOT, "LICENSE-MIT"), other);
    await visit(tab, "#platformer", SMALL_WINDOW);
    for (const [files, expected] of [
      [[other], /^notes\.txt: this is not a sprite sheet/],
      [[broken, asset("sprites.json"), asset("sprites.png")], /^broken\.ron:2:/],
      [[asset("sprites.json")], /sprites\.png/],
    ]) {
      await tab.drop(files, ON_STAGE);
      const error = await tab.error();
      assert.match(error, expected);
      assert.deepEqual(tab.takeMessages(), [error]);
    }
    await tab.picture("dropped-without-image");
  },

  async "the page fits a phone"(tab) {
    await visit(tab, "#platformer", { width: 375, height: 667, deviceScaleFactor: 1, isMobile: true });
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 375);
    await tab.picture("phone");
  },
});

inBrowser("no graphics", {
  async "the page says what is missing"(tab) {
    await tab.open("site/", WINDOW);
    const error = await tab.error();
    assert.match(error, /neither WebGPU nor WebGL2/);
    assert.deepEqual(tab.takeMessages(), [error]);
    await tab.picture("no-adapter");
  },
});
