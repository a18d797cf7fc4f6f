/** The visible text of one frame, with headings, lists and tables keeping their shape. */

import { isFrame, nodeId, squeeze } from "./dom.js";
import { isVisible, traverse } from "./visible.js";

/** @typedef {import("./visible.js").Place} Place */
/** @typedef {string | {frame: number}} Part */

const TIME_LIMIT_MS = 8000;

/**
 * @param {Element} root
 * @param {{most?: number, skip?: Element | null, onEnter?: (place: Place, write: (text: string) => void) => void}} options
 *   `onEnter` may write words of its own into the current line.
 * @returns {{parts: Part[], whole: boolean}} Lines, and the frames between them.
 */
export function textParts(root, { most = Infinity, skip = null, onEnter }) {
  /** @type {Part[]} */
  const parts = [];
  /** @type {number[]} For each open list, its next number; NaN in a bulleted one. */
  const lists = [];
  const giveUpAt = performance.now() + TIME_LIMIT_MS;
  let [line, prefix] = ["", ""];
  let [length, visits, rows, preformatted] = [0, 0, 0, 0];
  let whole = true;

  function endLine() {
    const text = preformatted ? line.trimEnd() : squeeze(line);
    line = "";
    if (!text) return;
    parts.push(prefix + text);
    length += prefix.length + text.length + 1;
    prefix = "";
  }
  const breaks = (/** @type {Place} */ place) => !place.inline && !place.display.startsWith("inline");
  const isPreformatted = (/** @type {Place} */ place) => place.element.localName === "pre";
  const isRow = (/** @type {Place} */ place) =>
    // A table that holds tables is layout, not data.
    (place.display === "table-row" || (!place.inline && place.element.getAttribute("role") === "row")) &&
    !place.element.querySelector("table");

  traverse(root, {
    enter(place) {
      const { element } = place;
      if (length > most || (++visits % 256 === 0 && performance.now() > giveUpAt)) whole = false;
      if (!whole || element === skip) return false;
      const tag = element.localName;
      if (rows) {
        if (place.parent && isRow(place.parent)) line += " | ";
        else if (breaks(place) || tag === "br") line += " ";
      } else if (tag === "br" && preformatted) {
        line += "\n";
      } else if (breaks(place) || tag === "br") {
        endLine();
        if (/^h[1-6]$/.test(tag)) prefix = `${"#".repeat(Number(tag[1]))} `;
        else if (tag === "ul" || tag === "ol")
          lists.push(element instanceof HTMLOListElement ? element.start : Number.NaN);
        else if (tag === "li" && lists.length) {
          const number = lists[lists.length - 1]++;
          prefix = "  ".repeat(lists.length - 1) + (Number.isNaN(number) ? "- " : `${number}. `);
        }
      } else if (!place.inline) {
        line += " ";
      }
      if (isRow(place)) rows++;
      if (isPreformatted(place)) preformatted++;
      if (isFrame(element) && place.style.visibility === "visible" && place.rect.width > 1) {
        endLine();
        parts.push({ frame: nodeId(element) });
      }
      onEnter?.(place, (text) => {
        line += text;
      });
      return true;
    },
    text(node) {
      line += node.data;
    },
    leave(place) {
      const tag = place.element.localName;
      if (isRow(place) && !--rows) line = /[^\s|]/.test(line) ? `${line} |` : "";
      if (rows || !breaks(place)) {
        if (!place.inline) line += " ";
      } else {
        endLine();
        if (tag === "ul" || tag === "ol") lists.pop();
        if (tag === "li" || /^h[1-6]$/.test(tag)) prefix = "";
      }
      if (isPreformatted(place)) preformatted--;
    },
  });
  endLine();
  return { parts, whole };
}

function mainContent() {
  const articles = document.querySelectorAll("article");
  const candidates = [...document.querySelectorAll("dialog:modal, main, [role=main]")];
  const dialog = candidates.findLast((candidate) => candidate.localName === "dialog");
  return dialog ?? [...candidates, ...(articles.length === 1 ? articles : [])].find(isVisible) ?? null;
}

/** @param {number} most Reading stops soon after this many characters. */
export function pageText(most) {
  const [main, body] = [mainContent(), document.body ?? document.documentElement];
  const first = main ? textParts(main, { most }) : { parts: [], whole: true };
  const rest = first.whole && body ? textParts(body, { most, skip: main }) : { parts: [], whole: !body };
  return { title: document.title, parts: [...first.parts, ...rest.parts], whole: rest.whole };
}

/** @param {string} words In any letter case and spacing. */
export function shows(words) {
  const { parts } = textParts(document.body ?? document.documentElement ?? document.createElement("p"), {
    onEnter({ element }, write) {
      if (element instanceof HTMLInputElement && /^(button|submit)$/.test(element.type)) write(element.value);
    },
  });
  const text = squeeze(parts.filter((part) => typeof part === "string").join(" ")).toLowerCase();
  return {
    found: text.includes(squeeze(words).toLowerCase()),
    frames: parts.flatMap((part) => (typeof part === "string" ? [] : part.frame)),
  };
}
