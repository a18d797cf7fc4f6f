/** Around a real turn of the wheel: stopping one that comes late, and measuring what it scrolled. */

import { elementAt, parentOf } from "./dom.js";
import { Lease, nextFrame, onDispose } from "./runtime.js";

/** @typedef {import("./hit.js").Point} Point */

const STILL_FRAMES = 3;
const MOST_FRAMES = 60;

/** @type {Element[]} */
let boxes = [];
let start = { x: 0, y: 0 };
let listening = new AbortController();
onDispose(() => listening.abort());

/** @returns {Point} */
function position() {
  return {
    x: boxes.reduce((sum, box) => sum + box.scrollLeft, 0),
    y: boxes.reduce((sum, box) => sum + box.scrollTop, 0),
  };
}

/** @param {Point} point */
export function expect(point) {
  const lease = new Lease();
  boxes = [];
  for (let at = elementAt(point.x, point.y); at; at = parentOf(at)) boxes.push(at);
  start = position();
  listening.abort();
  listening = new AbortController();
  /** @param {WheelEvent} event */
  const judge = (event) => {
    if (Math.hypot(event.clientX - point.x, event.clientY - point.y) > 2) return;
    listening.abort();
    if (lease.holds()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("wheel", judge, { capture: true, passive: false, signal: listening.signal });
}

/** @returns {Promise<Point>} How far the boxes under the pointer moved, once they are still. */
export async function scrolled() {
  let last = position();
  for (let frames = 0, still = 0; still < STILL_FRAMES && frames < MOST_FRAMES; frames++) {
    await nextFrame();
    const now = position();
    still = now.x === last.x && now.y === last.y ? still + 1 : 0;
    last = now;
  }
  listening.abort();
  return { x: last.x - start.x, y: last.y - start.y };
}
