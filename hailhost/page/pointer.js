/** Getting ready for a pointer action: find the point, start the report, arm the guard. */

import { restyledAt } from "./activity.js";
import { begin } from "./changes.js";
import { describe, isDisabled } from "./describe.js";
import { closest, contains, elementAt, elementById, isFrame, nodeId, route } from "./dom.js";
import { arm } from "./guard.js";
import { ALIGNMENTS, bringIntoView, describeCover, frameMatrix, hitTest, isShown, reaches } from "./hit.js";
import { controlAround } from "./roles.js";
import { Lease, nextFrame, painted, Refusal } from "./runtime.js";
import { isStill, resolve } from "./target.js";

/** @typedef {import("./hit.js").Point} Point */
/** @typedef {{tag: number, presses: boolean, attempt: number}} Gesture */

const GEOMETRY = /transform|translate|scale|rotate|top|left|right|bottom|inset|margin|width|height/i;

/**
 * The point at which the element can be reached, after scrolling if need be.
 * @param {Element} element
 * @param {Lease} lease
 * @param {number} attempt Above 0, an outer frame found the point hidden, so another position is tried.
 */
export function reach(element, lease, attempt = 0) {
  if (closest(element, (at) => at.hasAttribute("inert"))) throw new Refusal("inert");
  if (!isShown(element)) throw new Refusal("hidden");
  let found = attempt ? {} : hitTest(element);
  const scrolled = !found.point;
  let cover = found.cover;
  for (let turn = 0; !found.point && turn < ALIGNMENTS.length; turn++) {
    lease.require();
    bringIntoView(element, ALIGNMENTS[(turn + Math.max(attempt - 1, 0)) % ALIGNMENTS.length]);
    found = hitTest(element);
    cover ??= found.cover;
  }
  if (found.point) return { ...found.point, scrolled };
  if (getComputedStyle(element).pointerEvents === "none") throw new Refusal("untouchable");
  throw cover ? new Refusal("covered", { cover: describeCover(cover) }) : new Refusal("hidden");
}

/** @param {Element} element Costs two frames, so it is measured only where something suggests it. */
async function isMoving(element) {
  const now = performance.now();
  const isAnimated = document.getAnimations().some(({ playState, effect }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    return (
      contains(effect.target, element) &&
      effect.getKeyframes().some((frame) => GEOMETRY.test(`${Object.keys(frame)}`))
    );
  });
  if (!isAnimated && !closest(element, (at) => now - (restyledAt.get(at) ?? -Infinity) < 60)) return false;
  const middle = () => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  };
  const [x, y] = middle();
  await nextFrame();
  await nextFrame();
  const [laterX, laterY] = middle();
  return Math.hypot(laterX - x, laterY - y) > 1;
}

/**
 * @param {Element} element
 * @param {(anyName: boolean) => boolean} isSame
 * @param {Gesture} gesture
 * @param {Lease} lease
 */
function guard(element, isSame, { tag }, lease) {
  const startRoute = route();
  let pressedAt = "";
  let clicks = 0;
  const where = () => JSON.stringify(element.getBoundingClientRect());
  /** @param {Event} event */
  const objection = (event) => {
    const { type, clientX, clientY } = /** @type {MouseEvent} */ (event);
    if (type !== "pointerdown" && type !== "click") return "";
    if (type === "click" && !pressedAt) return ""; // A label passing the click on to its input.
    const isOnIt = reaches(elementAt(clientX, clientY), element);
    if (type === "pointerdown") {
      pressedAt = where();
      if (route() !== startRoute || !isSame(clicks > 0)) return "changed";
      return isOnIt && !element.matches(":disabled") ? "" : "missed";
    }
    const hasMoved = element.isConnected && element.checkVisibility() && where() !== pressedAt;
    pressedAt = "";
    clicks++;
    // A menu that opens on the press may well cover its button.
    if (!isOnIt) return hasMoved ? "moved" : "";
    return isSame(true) ? "" : "changed";
  };
  arm({ lease, tag, objection });
}

/**
 * @param {import("./target.js").Target} target
 * @param {Gesture} gesture
 */
export async function aim(target, gesture) {
  const lease = new Lease();
  await painted;
  if (await isMoving(resolve(target))) throw new Refusal("moving");
  const element = resolve(target);
  if (gesture.presses && isDisabled(element)) throw new Refusal("disabled");
  const point = reach(element, lease, gesture.attempt);
  const control = describe(element);
  const late = begin();
  guard(
    element,
    (anyName) => isStill(element, { ...target, anyName: anyName || target.anyName }),
    gesture,
    lease,
  );
  return { ...point, late, control };
}

/**
 * Takes a point of a child frame into this document, where nothing may cover it.
 * @param {number} frameNode
 * @param {Point} inner
 * @param {Gesture} gesture
 * @param {boolean} scrolled Chrome routes input to frames by what it last drew.
 */
export async function through(frameNode, inner, gesture, scrolled) {
  const lease = new Lease();
  await painted;
  if (scrolled) for (let frames = 0; frames < 3; frames++) await nextFrame();
  const frame = elementById(frameNode);
  if (!frame) throw new Refusal("removed");
  if (await isMoving(frame)) throw new Refusal("moving");
  const { x, y } = frameMatrix(frame).transformPoint(inner);
  const hit = elementAt(x, y);
  if (hit !== frame)
    throw new Refusal(hit ? "covered" : "hidden", { cover: hit && describeCover(hit), outer: true });
  const late = begin();
  arm({ lease, tag: gesture.tag, objection: (event) => (event.type.endsWith("down") ? "missed" : "") });
  return { x, y, late };
}

/**
 * What is at a point: an element, or a frame with the point in that frame's coordinates.
 * @param {Point} point
 */
export function locate({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal("outside", { width: innerWidth, height: innerHeight });
  if (!isFrame(hit)) return { node: nodeId(hit) };
  const inner = frameMatrix(hit).inverse().transformPoint({ x, y });
  return { frame: nodeId(hit), x: inner.x, y: inner.y };
}

/**
 * @param {Point} point
 * @param {Gesture} gesture
 */
export async function aimAt(point, gesture) {
  const lease = new Lease();
  await painted;
  const hit = elementAt(point.x, point.y);
  if (!hit) throw new Refusal("outside", { width: innerWidth, height: innerHeight });
  const control =
    controlAround(hit) ?? /** @type {HTMLLabelElement | null} */ (hit.closest("label"))?.control;
  if (control && gesture.presses && isDisabled(control))
    throw new Refusal("disabled", { now: describe(control) });
  const late = begin();
  guard(control ?? hit, () => true, gesture, lease);
  const what = control ? { control: describe(control) } : { cover: describeCover(hit, hit) };
  return { ...point, late, ...what };
}
