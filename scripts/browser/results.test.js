// What Tempora computes in a browser, and how fast.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, inBrowser } from "./harness.js";

/** @param {import("./harness.js").Tab} tab */
async function openChecks(tab) {
  await tab.open("checks/");
  await tab.page.waitForFunction(() => globalThis.wasm);
}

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
