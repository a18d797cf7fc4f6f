/** Which blocks a search need not read. Reading styles is what takes the time; `textContent` is quick. */

import { closest } from "./dom.js";
import { allRoots } from "./tokens.js";

const BLOCKS = /^(article|blockquote|dd|div|dl|dt|li|ol|p|pre|section|table|tr|ul)$/;
/** These may show words that `textContent` lacks. */
const OPAQUE = `iframe, frame, img[alt], input, select, textarea, [role], [contenteditable], [aria-expanded],
  [aria-pressed]`;

/**
 * A block is passed over if it has none of the words, and nor have the two on each side, which stay
 * as the context of whatever is found.
 * @param {string[]} words
 * @returns {(element: Element) => boolean}
 */
export function farFrom(words) {
  const sought = words.map((word) => word.toUpperCase());
  /** @type {Map<Element, boolean>} */
  const judged = new Map();
  const hosts = allRoots().flatMap((root) => (root instanceof ShadowRoot ? root.host : []));
  for (const element of [...hosts, ...document.querySelectorAll(OPAQUE)]) {
    closest(element, (at) => judged.has(at) || !judged.set(at, false));
  }
  const isBarren = (/** @type {Element | null | undefined} */ element) => {
    if (!element) return false;
    if (!judged.has(element)) {
      const text = `${element.textContent}`.toUpperCase();
      judged.set(element, !sought.some((word) => text.includes(word)));
    }
    return judged.get(element);
  };
  return (element) => {
    if (!BLOCKS.test(element.localName) || element.getRootNode() !== document) return false;
    const [before, after] = [element.previousElementSibling, element.nextElementSibling];
    return [before?.previousElementSibling, after?.nextElementSibling, before, after, element].every(
      isBarren,
    );
  };
}
