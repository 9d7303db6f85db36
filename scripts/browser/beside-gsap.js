// Runs in the page: the workload `mixed`, in Tempora and in GSAP.
import { Mixed } from "./web_checks.js";

const STEP_SECONDS = 1 / 60;
const WARM_UP_ROUNDS = 10;
const ROUNDS = 30;
/** A page's clock ticks ten times a millisecond, so several steps are timed together. */
const STEPS_A_ROUND = 10;

const FAMILIES = { Quad: "power1", Cubic: "power2", Quart: "power3", Quint: "power4" };
/** GSAP's curves of these names have slightly other shapes. They are timed, but not compared. */
const OTHER_SHAPES = /^Expo|^BackInOut/;

/** `power2.inOut` for `CubicInOut`. @param {string} ease @returns {string} */
function gsapEase(ease) {
  if (ease === "Linear") return "none";
  const [, family, ends] = ease.match(/^(.+?)(InOut|In|Out)$/);
  return `${FAMILIES[family] ?? family.toLowerCase()}.${ends[0].toLowerCase()}${ends.slice(1)}`;
}

/**
 * The median nanoseconds per entity and step of each, and how far apart they leave the entities that are compared.
 * @param {number} entities
 * @returns {{ tempora: number, gsap: number, furthest: number, compared: number }}
 */
export function race(entities) {
  // GSAP is stepped by hand, from a time of zero.
  gsap.ticker.remove(gsap.updateRoot);
  gsap.updateRoot(0);
  const motions = Array.from({ length: entities }, (_, index) => JSON.parse(Mixed.motion(index)));
  const objects = motions.map(({ from: [x, y] }) => ({ x, y }));
  motions.forEach(({ to: [x, y], duration, offset, ease }, index) => {
    gsap.to(objects[index], { x, y, duration, ease: gsapEase(ease), yoyo: true, repeat: -1, lazy: false }).totalTime(offset);
  });

  const mixed = new Mixed(entities);
  let steps = 0;
  const contenders = [() => mixed.step(), () => gsap.updateRoot(++steps * STEP_SECONDS)];
  const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => contenders.map(timeRound)).slice(WARM_UP_ROUNDS);
  const median = (/** @type {number} */ contender) => rounds.map((round) => round[contender]).sort((a, b) => a - b)[ROUNDS / 2];
  const nanoseconds = (/** @type {number} */ contender) => (median(contender) * 1e6) / STEPS_A_ROUND / entities;

  const positions = mixed.positions();
  const distances = objects
    .map(({ x, y }, index) => Math.hypot(x - positions[2 * index], y - positions[2 * index + 1]))
    .filter((_, index) => !OTHER_SHAPES.test(motions[index].ease));
  const furthest = distances.reduce((a, b) => Math.max(a, b));
  return { tempora: nanoseconds(0), gsap: nanoseconds(1), furthest, compared: distances.length };
}

/** @param {() => void} step @returns {number} Milliseconds. */
function timeRound(step) {
  const start = performance.now();
  for (let count = 0; count < STEPS_A_ROUND; count++) step();
  return performance.now() - start;
}
