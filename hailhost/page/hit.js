/** The hit test: where a pointer can reach an element, or what is in the way. */

import { describe } from "./describe.js";
import { closest, contains, elementAt, parentOf, shorten, squeeze } from "./dom.js";
import { Namer } from "./names.js";
import { isStyledAway } from "./outline.js";
import { controlAround } from "./roles.js";
import { intersect, isVisible, placeOf, viewport } from "./visible.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{tag: string, text: string, control?: import("./describe.js").Control}} Cover */

const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94];
/** @type {ScrollLogicalPosition[]} Another position may get the element out from under a sticky bar. */
export const ALIGNMENTS = ["center", "end", "start"];

/**
 * @param {Element} element
 * @returns {Element[]} What to aim at to reach it: itself, or the labels drawn in its place.
 */
export function surfacesOf(element) {
  const labels = element.matches("input[type=checkbox], input[type=radio], input[type=file]")
    ? new Namer().labelsOf(element)
    : [];
  return labels.length && isStyledAway(element) ? [...labels, element] : [element, ...labels];
}

/**
 * Whether a click on `hit` goes to `element`, and not to another control inside it.
 * @param {Element | null} hit
 * @param {Element} element
 */
export function reaches(hit, element) {
  const label = closest(hit, (at) => at instanceof HTMLLabelElement && at.control === element);
  const surface = contains(element, hit) ? element : label;
  if (!surface) return false;
  const control = controlAround(hit);
  return !control || control === element || !contains(surface, control) || control === surface;
}

/**
 * Without scrolling. `cover` is what lies over the element's middle, if that is on screen.
 * @param {Element} element
 * @returns {{point?: Point, cover?: Element}}
 */
export function hitTest(element) {
  let cover;
  let inner;
  for (const surface of surfacesOf(element)) {
    const view = placeOf(surface)?.view ?? viewport();
    for (const rect of boxesOf(surface)) {
      const { left, top, right, bottom } = intersect(rect, view);
      if (right - left < 1 || bottom - top < 1) continue;
      for (const down of SPOTS) {
        for (const across of SPOTS) {
          const point = { x: left + (right - left) * across, y: top + (bottom - top) * down };
          const hit = elementAt(point.x, point.y);
          if (reaches(hit, element)) return { point };
          if (contains(element, hit)) inner ??= hit ?? undefined;
          else cover ??= hit ?? undefined;
        }
      }
    }
  }
  return { cover: cover ?? inner };
}

/** @param {Element} element One box for each line of a wrapped link; its children's, if it has none itself. */
function boxesOf(element) {
  const own = [...element.getClientRects()].filter((rect) => rect.width && rect.height);
  if (own.length) return own.slice(0, 6);
  const range = new Range();
  range.selectNodeContents(element);
  return [...range.getClientRects()].slice(0, 6);
}

/** @param {Element} element Whether it, or a label in its place, is there to be seen. */
export function isShown(element) {
  const isOverlay = element.matches("input, select") && element.checkVisibility({ visibilityProperty: true });
  return surfacesOf(element).some(isVisible) || (isOverlay && element.getBoundingClientRect().width > 4);
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
export function bringIntoView(element, block) {
  const surface = surfacesOf(element)[0];
  const boxed = surface.getClientRects().length ? surface : (surface.firstElementChild ?? parentOf(surface));
  boxed?.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
}

/** @param {Element} element */
function isLayer(element) {
  return /fixed|sticky|absolute/.test(getComputedStyle(element).position);
}

/**
 * @param {Element} hit
 * @param {Element} [layer] What to name; by default the positioned layer that `hit` belongs to.
 * @returns {Cover} In words that a model can find on the page.
 */
export function describeCover(hit, layer = closest(hit, isLayer) ?? hit) {
  const [id, kind] = [layer.id && `#${layer.id}`, layer.classList[0] && `.${layer.classList[0]}`];
  const isPage = layer === document.body || layer === document.documentElement;
  const text =
    layer.getAttribute("aria-label") || (isPage ? "" : /** @type {HTMLElement} */ (layer).innerText);
  const control = controlAround(hit);
  return {
    tag: shorten(layer.localName + (id || kind || ""), 60),
    text: shorten(squeeze(text), 80),
    control: control && contains(layer, control) ? describe(control) : undefined,
  };
}

/**
 * From a frame's own coordinates to this document's, through any 2D transforms above it.
 * @param {Element} frame
 */
export function frameMatrix(frame) {
  let linear = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (frame); at; at = parentOf(at)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(at);
    const own = new DOMMatrix().scale(Number(zoom) || 1);
    if (/^\S+deg$/.test(rotate)) own.rotateSelf(Number.parseFloat(rotate));
    if (scale !== "none") own.scaleSelf(...scale.split(" ").slice(0, 2).map(Number));
    const { a, b, c, d } = own.multiply(new DOMMatrix(transform));
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  const {
    offsetWidth: width,
    offsetHeight: height,
    clientLeft,
    clientTop,
  } = /** @type {HTMLElement} */ (frame);
  const box = frame.getBoundingClientRect();
  // An affine map keeps the middle of a box in the middle of its bounds.
  const middle = linear.transformPoint({ x: width / 2, y: height / 2 });
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return new DOMMatrix()
    .translate(box.left + box.width / 2 - middle.x, box.top + box.height / 2 - middle.y)
    .multiply(linear)
    .translate(clientLeft + Number.parseFloat(paddingLeft), clientTop + Number.parseFloat(paddingTop));
}
