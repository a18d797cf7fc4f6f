/** What ultrafast mode must know beyond a snapshot: which boxes scroll, and how to name one exact option. */

import { closest, elementById, focusedElement, nodeId } from "./dom.js";
import { Refusal } from "./runtime.js";
import { resolve } from "./target.js";

/** @param {Element} element */
function isScrollingBox(element) {
  if (element === document.documentElement || element.scrollHeight - element.clientHeight < 2) return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/**
 * For each node, the box that scrolling there would move; for 0, the page.
 * @param {number[]} nodes
 */
export function room(nodes) {
  return nodes.map((node) => {
    const inner = closest(elementById(node) ?? null, isScrollingBox);
    const box = inner ?? document.scrollingElement ?? document.documentElement;
    const range = box.scrollHeight - box.clientHeight;
    // A reversed column, as in a chat, counts from its bottom.
    const isReversed = getComputedStyle(box).flexDirection === "column-reverse";
    const above = isReversed ? range + box.scrollTop : box.scrollTop;
    return { up: above >= 2, down: range - above >= 2, height: Math.min(box.clientHeight, innerHeight) };
  });
}

/**
 * One call for all that a step needs of a frame.
 * @param {number[]} nodes
 */
export function survey(nodes) {
  const focus = document.activeElement && focusedElement();
  return { rooms: room(nodes), focus: focus ? nodeId(focus) : 0 };
}

/**
 * The word by which `optionFor` in choose.js finds this very option. A label will not always do: it may be
 * cut, repeated, or another option's value.
 * @param {import("./target.js").Target} target
 * @param {number} index Among the options that a snapshot lists.
 */
export function optionWord(target, index) {
  const all = [.../** @type {HTMLSelectElement} */ (resolve(target)).options];
  const option = all.filter((each) => !each.matches(":disabled") && !each.hidden)[index];
  if (!option) throw new Refusal("changed");
  const found = (/** @type {string} */ word) =>
    all.find((each) => each.value === word) ?? all.find((each) => each.label === word);
  return [option.value, option.label].find((word) => found(word) === option) ?? null;
}
