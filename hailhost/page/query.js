/** CSS queries in one frame, through its shadow roots. */

import { rawValue } from "./describe.js";
import { childrenOf, elementById, knownId, nodeId, squeeze } from "./dom.js";
import { isSecret, REDACTED } from "./secrets.js";
import { isStill } from "./target.js";
import { allRoots, isSecretAttribute, secretValues } from "./tokens.js";
import { isVisible, traverse } from "./visible.js";

const USUAL_ATTRIBUTES =
  "id class name type role href src alt title aria-label property content value checked".split(" ");
const LONGEST_URL = 8192;
/** The host shortens further, once it has taken secrets out. */
const MOST_CHARS = 6000;
const PARTIAL_TEST = /\[\s*(?:[\w*-]*\|(?!=))?([\w:-]+)\s*[~|^$*]=/g;

/**
 * @typedef {object} Request
 * @property {string} selector
 * @property {string[]} attributes
 * @property {boolean} withText
 * @property {number} skip
 * @property {number} most
 */

/** @param {Request} request */
export function query({ selector, attributes, withText, skip, most }) {
  try {
    new DocumentFragment().querySelector(selector);
  } catch {
    return { invalid: true };
  }
  const roots = allRoots();
  const all = (/** @type {string} */ css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);
  // Matching part of a secret again and again would spell it out.
  for (const [, name] of unescaped(selector).matchAll(PARTIAL_TEST)) {
    const holders = /^(class|id|href|src)$/.test(name) ? [] : all(`[${CSS.escape(name)}]`);
    if (holders.some((element) => element.getAttribute(name) && isSecretAttribute(element, name)))
      return { probes: name };
  }
  const found = all(selector);
  return {
    total: found.length,
    matches: found.slice(skip, skip + most).map((element) => matchOf(element, attributes, withText)),
    frames: all("iframe, frame").map((frame) => ({ node: nodeId(frame), visible: isDrawn(frame) })),
    secrets: secretValues(roots),
  };
}

/** @param {string} selector */
function unescaped(selector) {
  return selector
    .replace(/\/\*.*?\*\//gs, "")
    .replace(
      /\\([\da-f]{1,6})\s?|\\(.)/gi,
      (_, hex, plain) => plain ?? String.fromCharCode(Number.parseInt(hex, 16)),
    )
    .toLowerCase();
}

/** @param {Element} element */
function isDrawn(element) {
  if (!isVisible(element)) return false;
  const { width, height } = element.getBoundingClientRect();
  return (width > 0 && height > 0) || element.hasChildNodes();
}

/**
 * @param {Element} element
 * @param {string[]} attributes
 * @param {boolean} withText
 */
function matchOf(element, attributes, withText) {
  const visible = isDrawn(element);
  const names = attributes.length ? attributes : USUAL_ATTRIBUTES;
  return {
    tag: element.localName,
    text: withText
      ? squeeze(visible ? seenText(element) : heldText(element)).slice(0, MOST_CHARS)
      : undefined,
    attrs: names.map((name) => [name, attributeOf(element, name)]).filter(([, value]) => value !== null),
    children: element.childElementCount,
    visible,
    node: knownId(element),
  };
}

/**
 * @param {Element} element
 * @param {string} name
 * @returns {string | null}
 */
function attributeOf(element, name) {
  const lower = name.toLowerCase();
  const isField = element.matches("input, textarea, select");
  if (lower === "value" && isField) {
    const field = /** @type {HTMLInputElement} */ (element);
    const value = field.type === "file" ? (rawValue(field) ?? "") : field.value;
    return value && isSecret(field) ? REDACTED : value.slice(0, MOST_CHARS);
  }
  if (lower === "checked" && element instanceof HTMLInputElement) return element.checked ? "true" : null;
  if (lower === "selected" && element instanceof HTMLOptionElement) return element.selected ? "true" : null;
  const value = element.getAttribute(name);
  if (value === null) return null;
  if (value && isSecretAttribute(element, lower)) return REDACTED;
  if (lower === "srcdoc") return `[omitted: ${value.length} characters]`; // Its frame is queried like any other.
  if (lower !== "href" && lower !== "src") return value.slice(0, MOST_CHARS);
  const url = URL.canParse(value, element.baseURI) ? new URL(value, element.baseURI).href : value;
  return url.length > LONGEST_URL ? `[omitted: ${url.length} characters]` : url;
}

/** @param {Element} element */
function seenText(element) {
  let text = "";
  traverse(element, {
    enter(place) {
      if (!place.inline || place.element.localName === "br") text += " ";
      return text.length < MOST_CHARS;
    },
    text(node) {
      text += node.data.replace(/\s+/g, " ");
    },
    leave(place) {
      if (!place.inline) text += " ";
    },
  });
  return text;
}

/** @param {Element} element The text of what is not shown. Scripts and styles count only when asked for. */
function heldText(element) {
  if (isSecret(element)) return element.textContent ? REDACTED : "";
  if (element.localName === "noscript") return ""; // Its text is unparsed HTML, hidden fields and all.
  let text = "";
  for (const child of childrenOf(element)) {
    if (text.length > MOST_CHARS) break;
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element && !/^(script|style)$/.test(child.localName)) text += heldText(child);
  }
  return text;
}

/** @param {import("./target.js").Target[]} targets */
export function stillTrue(targets) {
  return targets.map((target) => {
    const element = elementById(target.node);
    return !!element && isStill(element, target);
  });
}
