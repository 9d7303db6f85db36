// A server for the built page, browsers that can reach nothing else, and pictures to compare.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";

/** @import { Page, Viewport } from "puppeteer-core" */
/** @typedef {{ x: number, y: number, width: number, height: number }} Area */
/** @typedef {keyof typeof GRAPHICS} Graphics */

export const FOLDER = process.env.PAGE_FOLDER ?? assert.fail("run scripts/web-check");
export const ROOT = join(import.meta.dirname, "../..");
/** Drawing in software on a busy machine is slow. */
const PATIENCE_MS = 120_000;

const IN_SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const GRAPHICS = {
  WebGPU: [...IN_SOFTWARE, "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"],
  WebGL2: [...IN_SOFTWARE, "--disable-features=WebGPUService"],
  // A page cannot tell its physical size under the density that the developer tools only pretend.
  "WebGL2 on a dense display": [...IN_SOFTWARE, "--disable-features=WebGPUService", "--force-device-scale-factor=2"],
  "no graphics": ["--disable-3d-apis", "--disable-features=WebGPUService"],
};
/** @type {Graphics[]} */
export const BACKENDS = ["WebGPU", "WebGL2"];

/** What Chromium says for itself: that WebGPU is missing, and that a screenshot was slow. */
const BROWSER_REMARKS = /^No available adapters|^WebGPU is experimental|^Failed to create WebGPU Context Provider|GPU stall due to ReadPixels/;

/** A page, with what it has written to the console. */
export class Tab {
  /** @type {string[]} */
  #messages = [];

  /** @param {Page} page @param {string} origin @param {Graphics} graphics */
  constructor(page, origin, graphics) {
    Object.assign(this, { page, origin, graphics });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => BROWSER_REMARKS.test(message.text()) || this.#messages.push(message.text()));
    page.on("pageerror", (error) => this.#messages.push(String(error)));
    page.on("request", (request) => {
      if (![origin, "null"].includes(new URL(request.url()).origin)) this.#messages.push(`loaded ${request.url()}`);
    });
  }

  /** @param {string} path @param {Viewport | null} [viewport] */
  async open(path, viewport = { width: 640, height: 360 }) {
    await this.page.setViewport(viewport);
    await this.page.goto(`${this.origin}/${path}`);
  }

  /** From the next page on, a running stage gets one frame for each picture. In software a frame of a game can take seconds. */
  async rationFrames() {
    await this.page.evaluateOnNewDocument(() => {
      const [request, waiting] = [requestAnimationFrame, []];
      const isRunning = () => document.querySelector("canvas")?.dataset.state === "running";
      globalThis.requestAnimationFrame = (callback) => (isRunning() ? -waiting.push(callback) : request(callback));
      globalThis.grantFrame = () => new Promise((done) => request((time) => done(waiting.splice(0).forEach((callback) => callback(time)))));
    });
  }

  /** The frame that has the stage: the page's inner one, if it has one. */
  get stage() {
    return this.page.frames().at(-1);
  }

  /** Waits until the stage is in this state. @param {"running" | "ended"} state */
  async reaches(state) {
    await until(`the stage is ${state}`, async () => {
      const [now, error] = await this.#status();
      assert.equal(error, "");
      return now === state;
    });
  }

  /** Waits for the page to show an error. @returns {Promise<string>} */
  async error() {
    await until("an error shows", async () => (await this.#status())[1] !== "");
    assert.ok(await (await this.stage.$("#tempora-error")).isVisible());
    return (await this.#status())[1];
  }

  /** @returns {Promise<[state: string | undefined, error: string]>} */
  #status() {
    const read = () => [document.querySelector("canvas")?.dataset.state, document.getElementById("tempora-error")?.textContent ?? ""];
    // A frame that is being replaced cannot answer.
    return this.stage.evaluate(read).catch(() => [undefined, ""]);
  }

  /** What the window shows. With a name, it is saved too. @param {string} [name] @returns {Promise<PNG>} */
  async picture(name) {
    await this.stage.evaluate(() => globalThis.grantFrame?.());
    const bytes = Buffer.from(await this.page.screenshot());
    if (name) writeFileSync(join(FOLDER, "screenshots", `${name}-${this.graphics.replaceAll(" ", "-")}.png`), bytes);
    return PNG.sync.read(bytes);
  }

  /**
   * Waits until more than `share` of an area differs from what it is now.
   * @param {number} share @param {Area} [area] @param {string} [name] @returns {Promise<[before: PNG, after: PNG]>}
   */
  async changes(share, area, name) {
    const before = await this.picture();
    let after;
    await until("the picture changes", async () => difference(before, (after = await this.picture(name)), area) > share);
    return [before, after];
  }

  /** Drops files and folders from the disk, as a user would. @param {string[]} files @param {{ x: number, y: number }} at */
  async drop(files, at) {
    const [devTools, old] = [await this.page.createCDPSession(), this.stage];
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devTools.send("Input.dispatchDragEvent", { type, ...at, data: { items: [], files, dragOperationsMask: 1 } });
    }
    await until("the player opens", () => this.stage !== old && this.stage.url().includes("player"));
  }

  /** The console's messages since the last call. @returns {string[]} */
  takeMessages() {
    return this.#messages.splice(0);
  }
}

/**
 * Declares checks that share a browser. Each gets a new tab, and fails if it leaves anything in the console.
 * @param {Graphics} graphics
 * @param {Record<string, (tab: Tab, context: import("node:test").TestContext) => Promise<void>>} checks
 */
export function inBrowser(graphics, checks) {
  describe("In Chromium", () => {
    let started;
    after(async () => (await started)?.stop());
    for (const [name, check] of Object.entries(checks)) {
      it(`with ${graphics}, ${name}`, async (context) => {
        const { browser, origin } = await (started ??= start(graphics));
        const tab = new Tab(await browser.newPage(), origin, graphics);
        try {
          await check(tab, context);
          assert.deepEqual(tab.takeMessages(), []);
        } catch (error) {
          tab.takeMessages().forEach((message) => context.diagnostic(message));
          await tab.picture(`failed-${name.replaceAll(/\W+/g, "-")}`);
          throw error;
        } finally {
          await tab.page.close();
        }
      });
    }
  });
}

/** @param {Graphics} graphics */
async function start(graphics) {
  const browser = await puppeteer.launch({
    executablePath: process.env.CHROMIUM,
    pipe: true,
    // Its handler would close the browser, and leave the checks running.
    handleSIGTERM: false,
    defaultViewport: null,
    protocolTimeout: 5 * PATIENCE_MS,
    args: [
      ...GRAPHICS[graphics],
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ...["--disable-component-update", "--disable-quic", "--no-proxy-server"],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const command = ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", FOLDER, "0"];
  const server = spawn("python3", command, { stdio: ["ignore", "pipe", "ignore"] });
  const [greeting] = await once(createInterface(server.stdout), "line");
  const stop = () => browser.close().finally(() => server.kill());
  return { browser, stop, origin: `http://127.0.0.1:${greeting.match(/port (\d+)/)[1]}` };
}

/** @param {string} what @param {() => unknown} isSo */
export async function until(what, isSo) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isSo())) {
    assert.ok(Date.now() < deadline, `waited in vain until ${what}`);
    await sleep(100);
  }
}

/** @param {PNG} picture @param {number} x @param {number} y @returns {number[]} */
export function pixel(picture, x, y) {
  const start = 4 * (Math.round(y) * picture.width + Math.round(x));
  return [...picture.data.subarray(start, start + 3)];
}

/** @param {PNG} picture @param {Area} [area] @returns {Generator<[number, number]>} */
function* places(picture, { x, y, width, height } = { ...picture, x: 0, y: 0 }) {
  for (let row = y; row < y + height; row++) for (let column = x; column < x + width; column++) yield [column, row];
}

/** The share of an area's pixels that differ by more than rounding. @param {PNG} a @param {PNG} b @param {Area} [area] */
export function difference(a, b, area) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  const all = [...places(a, area)];
  const differs = (at) => pixel(a, ...at).some((channel, index) => Math.abs(channel - pixel(b, ...at)[index]) > 4);
  return all.filter(differs).length / all.length;
}

/** The number of colours in an area, which tells a picture from a blank. @param {PNG} picture @param {Area} [area] */
export function colors(picture, area) {
  return new Set([...places(picture, area)].map((at) => pixel(picture, ...at).join())).size;
}
