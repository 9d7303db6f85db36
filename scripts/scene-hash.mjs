// Runs the scene_hash example, built for wasm32-unknown-unknown, and prints what its `main` would.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const hex = (hash) => BigInt.asUintN(64, hash).toString(16).padStart(16, "0");
console.log([0, 1].map((isInterrupted) => hex(instance.exports.scene_hash(isInterrupted))).join(" "));
