// A stage in a canvas: its picture, its input, and what a browser can do to it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { BACKENDS, colors, difference, inBrowser, until } from "./harness.js";

/** @import { Tab } from "./harness.js" */

const SHEET = "file=assets/sprites.json&file=assets/sprites.png";
/** The statistics above this differ from run to run. */
const BELOW_STATISTICS = { x: 0, y: 110, width: 640, height: 250 };
const STILLS = [
  { name: "sampler", path: "checks/?program=sampler", frames: 2 },
  { name: "scene", path: "site/stage.html?program=player", frames: 100 },
  { name: "platformer", path: "site/stage.html?program=platformer", frames: 490, area: BELOW_STATISTICS },
  // These have small sprites at any fraction of a pixel, where a rasteriser's rounding of corners can pick another texel.
  { name: "horde", path: "site/stage.html?program=horde", frames: 360, allowed: 0.02 },
  { name: "swarm", path: "site/stage.html?program=swarm", frames: 30, area: BELOW_STATISTICS, allowed: 0.03 },
];

/** @param {Tab} tab @param {import("puppeteer-core").Viewport | null} [viewport] */
async function openProbe(tab, viewport) {
  await tab.open(`checks/?program=probe&${SHEET}`, viewport);
  await tab.reaches("running");
}

/** Waits for a frame of the probe with these values, since the last such wait. @param {Tab} tab @param {object} expected */
async function sees(tab, expected) {
  const has = (frame) => Object.entries(expected).every(([key, value]) => JSON.stringify(frame[key]) === JSON.stringify(value));
  await until(`a frame sees ${JSON.stringify(expected)}`, async () => (await tab.page.evaluate(() => seen.splice(0))).some(has));
}

for (const backend of BACKENDS) {
  inBrowser(backend, {
    async "fixed frames match the CPU renderer's"(tab, context) {
      for (const { name, path, frames, area, allowed = 0.002 } of STILLS) {
        const draw = async (/** @type {string} */ flag) => {
          await tab.open(`${path}&args=--frames ${frames} --size 640x360 ${flag}`);
          await tab.reaches("ended");
          const report = await tab.page.$eval("canvas", (canvas) => canvas.dataset.report);
          assert.ok(report.includes(flag === "--cpu" ? "the CPU renderer" : backend), report);
          await tab.page.$eval("canvas", (canvas) => canvas.blur());
          return tab.picture(`still-${name}${flag === "--cpu" ? "-cpu" : ""}`);
        };
        const [cpu, gpu] = [await draw("--cpu"), await draw("--headless")];
        const share = difference(cpu, gpu, area);
        context.diagnostic(`${name}: ${(100 * share).toFixed(3)}% of pixels differ`);
        assert.ok(colors(cpu, area) > 20, `${name} is blank`);
        assert.ok(share < allowed, `${name} differs`);
      }
    },

    async "the picture follows the canvas's size"(tab) {
      await openProbe(tab);
      await sees(tab, { size: [320, 180], scale: 1 });
      await tab.page.$eval("canvas", (canvas) => Object.assign(canvas.style, { width: "100vw", height: "100vh" }));
      await sees(tab, { size: [640, 360] });
      await tab.page.$eval("canvas", (canvas) => (canvas.hidden = true));
      await sleep(300);
      await tab.page.setViewport({ width: 500, height: 300 });
      await tab.page.$eval("canvas", (canvas) => (canvas.hidden = false));
      await sees(tab, { size: [500, 300] });
      assert.deepEqual(await tab.page.$eval("canvas", ({ width, height }) => [width, height]), [500, 300]);
      await tab.changes(0.005);
    },

    async "a hidden tab stops the frames, and they go on with no leap"(tab) {
      await openProbe(tab);
      const other = await tab.page.browser().newPage();
      await until("the tab is hidden", () => tab.page.evaluate(() => document.hidden));
      await sleep(500);
      await tab.page.evaluate(() => seen.splice(0));
      await sleep(1500);
      assert.equal(await tab.page.evaluate(() => seen.length), 0);
      await other.close();
      await tab.page.bringToFront();
      await until("a frame runs", () => tab.page.evaluate(() => seen.length));
      assert.equal(await tab.page.evaluate(() => seen[0].dt), 0.25);
      await tab.changes(0.005);
    },

    async "a lost device is replaced"(tab) {
      await tab.page.evaluateOnNewDocument(() => {
        const { requestDevice } = GPUAdapter.prototype;
        GPUAdapter.prototype.requestDevice = async function (descriptor) {
          return (globalThis.device = await requestDevice.call(this, descriptor));
        };
      });
      await openProbe(tab);
      await tab.changes(0.005);
      await tab.page.$eval("canvas", async (canvas) => {
        const loser = canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context");
        loser ? loser.loseContext() : device.destroy();
        await new Promise((resolve) => setTimeout(resolve, 1000));
        loser?.restoreContext();
      });
      await until("the rabbit is back", async () => colors(await tab.picture(), { x: 110, y: 40, width: 100, height: 100 }) > 4);
      await tab.changes(0.005);
      await tab.changes(0.005);
      await tab.reaches("running");
      assert.deepEqual(tab.takeMessages().filter((message) => !message.includes("CONTEXT_LOST_WEBGL")), []);
    },
  });
}

inBrowser("WebGL2 on a dense display", {
  async "sizes and the pointer are in physical pixels"(tab) {
    await openProbe(tab, null);
    await tab.page.mouse.click(100, 50);
    await sees(tab, { size: [640, 360], scale: 2, pointer: [200, 100], clicked: true });
    await tab.changes(0.0005);
    assert.deepEqual(await tab.page.$eval("canvas", ({ width, clientWidth }) => [width, clientWidth]), [640, 320]);
  },
});

inBrowser("WebGL2", {
  async "keys, the wheel and a finger reach the stage, and do not scroll the page"(tab) {
    await openProbe(tab, { width: 640, height: 360, hasTouch: true });
    await tab.page.evaluate(() => (document.body.style.height = "300vh"));
    await tab.page.keyboard.down("Space");
    await sees(tab, { space: true });
    await tab.page.mouse.move(30, 40);
    await tab.page.mouse.wheel({ deltaY: 80 });
    await sees(tab, { wheel: -2 });
    await tab.page.touchscreen.tap(70, 90);
    await sees(tab, { pointer: [70, 90], clicked: true, space: true });
    assert.equal(await tab.page.evaluate(() => scrollY), 0);
    await tab.page.$eval("canvas", (canvas) => canvas.blur());
    await sees(tab, { space: false });
  },

  async "a file that the server lacks is named"(tab) {
    await tab.open("checks/?program=probe&file=assets/absent.png");
    assert.equal(await tab.error(), "assets/absent.png: it cannot be fetched: the server answered 404");
    assert.equal(tab.takeMessages().length, 2);
  },

  async "a file that the page did not fetch is named"(tab) {
    await tab.open("checks/?program=probe");
    const error = await tab.error();
    assert.equal(error, "assets/sprites.json: there is no such file");
    assert.deepEqual(tab.takeMessages(), [error]);
  },

  async "a frame's error shows as text"(tab) {
    await openProbe(tab);
    await tab.page.keyboard.press("f");
    assert.equal(await tab.error(), "the probe was told to <b>fail</b>");
    assert.equal(tab.takeMessages().length, 1);
  },

  async "a panic shows as text"(tab) {
    await openProbe(tab);
    await tab.page.keyboard.press("p");
    assert.match(await tab.error(), /the probe was told to panic/);
    await until("the trap is reported", () => tab.takeMessages().some((message) => message.includes("unreachable")));
    await tab.page.goto("about:blank");
    tab.takeMessages();
  },
});
