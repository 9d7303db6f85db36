// What Tempora computes in a browser, how fast, and in how many bytes.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { FOLDER, ROOT, inBrowser } from "./harness.js";

/** @param {import("./harness.js").Tab} tab */
async function openChecks(tab) {
  await tab.open("checks/");
  await tab.page.waitForFunction(() => globalThis.wasm);
}

it("the whole page's size is under 2 MB with Brotli", (context) => {
  const paths = readdirSync(join(FOLDER, "site"), { recursive: true }).map((path) => join(FOLDER, "site", path));
  const files = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path));
  const size = (/** @type {(file: Buffer) => Buffer} */ compress) => files.reduce((bytes, file) => bytes + compress(file).length, 0);
  // The window is the one that the `brotli` program uses.
  const brotli = size((file) => brotliCompressSync(file, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }));
  context.diagnostic(`${brotli} bytes with Brotli, ${size((file) => gzipSync(file, { level: 9 }))} with gzip, ${size((file) => file)} as it is`);
  assert.ok(brotli < 2e6, `it is ${brotli} bytes`);
});

inBrowser("no graphics", {
  async "the test scene has its stored hash, in SIMD"(tab) {
    await openChecks(tab);
    const stored = readFileSync(join(ROOT, "crates/tempora/tests/snapshots/scene.hash"), "utf8").trim();
    const hashes = () => [0, 1].map((isInterrupted) => BigInt.asUintN(64, wasm.scene_hash(isInterrupted)).toString(16).padStart(16, "0"));
    assert.deepEqual(await tab.page.evaluate(hashes), [stored, stored]);
    assert.equal(await tab.page.evaluate(() => checks.simd()), "simd128");
  },

  async "a profile reads the browser's clock"(tab) {
    await openChecks(tab);
    assert.ok((await tab.page.evaluate(() => checks.profiledMilliseconds())) > 0);
  },

  async "`mixed` gives the positions that GSAP does"(tab, context) {
    await openChecks(tab);
    await tab.page.addScriptTag({ url: "gsap.min.js" });
    const { tempora, gsap, furthest, compared } = await tab.page.evaluate(async () => (await import("./beside-gsap.js")).race(100_000));
    assert.ok(compared > 80_000 && furthest < 0.05, `of ${compared} entities, one is ${furthest} px off`);
    const version = await tab.page.browser().version();
    context.diagnostic(`${version}: Tempora ${tempora.toFixed(1)} ns, GSAP ${gsap.toFixed(1)} ns, ratio ${(gsap / tempora).toFixed(1)}`);
  },
});
