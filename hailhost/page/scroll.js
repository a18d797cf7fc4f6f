/** Scrolling the box that a wheel would scroll. */

import { begin } from "./changes.js";
import { describe } from "./describe.js";
import { closest, elementAt, elementById, isFrame, nodeId } from "./dom.js";
import { usableRoot } from "./outline.js";
import { assignRole } from "./roles.js";
import { Lease, nextFrame } from "./runtime.js";
import { resolve } from "./target.js";

/** @typedef {import("./hit.js").Point} Point */

/**
 * @param {Element} element
 * @param {boolean} vertical
 */
function scrolls(element, vertical) {
  const room = vertical
    ? element.scrollHeight - element.clientHeight
    : element.scrollWidth - element.clientWidth;
  if (room < 2) return false;
  const overflow = (/** @type {Element} */ box) =>
    getComputedStyle(box)[vertical ? "overflowY" : "overflowX"];
  const root = document.documentElement;
  // The body's overflow is the page's, unless the root has its own.
  const isBodysPage = overflow(root) === "visible" && document.body;
  if (element === document.scrollingElement) return !/hidden|clip/.test(overflow(isBodysPage || root));
  return element !== isBodysPage && element !== root && /auto|scroll/.test(overflow(element));
}

/** @param {boolean} vertical The page, or else the largest box on screen that scrolls, or a frame. */
function mainScroller(vertical) {
  const [page, root] = [document.scrollingElement, usableRoot()];
  const isModal = root.localName === "dialog";
  const canScroll = page && !isModal && scrolls(page, vertical);
  if (canScroll && (!vertical || page.scrollHeight - page.clientHeight > 100)) return page;
  const spots = [0.5, 0.2, 0.8, 0.05, 0.95];
  const boxes = spots.flatMap((y) =>
    spots.flatMap((x) => {
      const hit = elementAt(x * innerWidth, y * innerHeight);
      return closest(hit, (at) => at !== page && (isFrame(at) || scrolls(at, vertical))) ?? [];
    }),
  );
  const area = (/** @type {Element} */ box) => box.clientWidth * box.clientHeight;
  const [largest] = boxes.sort((a, b) => area(b) - area(a));
  return canScroll && (!largest || area(largest) < (innerWidth * innerHeight) / 3) ? page : (largest ?? null);
}

/**
 * @param {{target?: import("./target.js").Target, point?: Point, around?: number}} where `around` is a frame's node.
 * @param {Point} by
 */
export async function scroll({ target, point, around }, by) {
  const lease = new Lease();
  const vertical = by.y !== 0;
  const start = target
    ? resolve(target)
    : point
      ? elementAt(point.x, point.y)
      : around && elementById(around);
  const page = document.scrollingElement;
  const box = start
    ? (closest(start, (at) => scrolls(at, vertical)) ?? (page && scrolls(page, vertical) ? page : null))
    : mainScroller(vertical);
  if (!box) return { moved: 0 };
  if (isFrame(box)) return { frame: nodeId(box) };
  const position = () => (vertical ? box.scrollTop : box.scrollLeft);
  const from = position();
  const late = begin();
  lease.require();
  box.scrollBy({ left: by.x, top: by.y, behavior: "instant" });
  // Scroll events come with the next frame, and what observes visibility with the one after.
  await nextFrame();
  await nextFrame();
  if (box !== page) assignRole(box, "scrollable");
  return {
    late,
    moved: Math.round(Math.abs(position() - from)),
    at: Math.round(Math.abs(position())),
    of: vertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth,
    box: box === page ? undefined : describe(box),
  };
}
