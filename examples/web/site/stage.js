// Runs the program that the address names, as in `stage.html?program=swarm&args=--frames+60`.
import { run } from "./tempora.js";
import init, { start } from "./web.js";

/** What the player shows until files are dropped. */
const SAMPLE = ["platformer.ron", "sprites.json", "sprites.png"]
  .concat(["sky", "clouds", "mountains", "hills", "grass"].map((layer) => `parallax/${layer}.png`))
  .map((path) => `assets/${path}`);

const query = new URLSearchParams(location.search);
const program = query.get("program") ?? "swarm";
const canvas = document.getElementById("tempora");
canvas.dataset.args = query.get("args") ?? "";

globalThis.showNote = (/** @type {string} */ text) => document.getElementById("notes").append(`${text}\n`);

const again = document.querySelector("#ended button");
again.addEventListener("click", () => location.reload());
new MutationObserver(() => {
  // A run with arguments ends by itself, to show its last frame.
  again.parentElement.hidden = canvas.dataset.state !== "ended" || query.has("args");
  again.focus();
}).observe(canvas, { attributeFilter: ["data-state"] });

/** @type {Promise<[string, ArrayBuffer][]> | undefined} */
const dropped = frameElement?.dropped;
await run(async () => {
  for (const [path, bytes] of (await dropped) ?? []) temporaFiles.set(path, new Uint8Array(bytes));
  await init();
  start(program, [...temporaFiles.keys()].sort());
}, program === "player" && !dropped ? SAMPLE : []);
