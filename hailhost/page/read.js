/** `read_page` and `find`, for one frame. */

import { watch } from "./activity.js";
import { labelRows } from "./describe.js";
import { nodeId, shorten, squeeze } from "./dom.js";
import { controlsIn, outline, textOf, usableRoot, withoutBackdrop } from "./outline.js";
import { listeners } from "./roles.js";
import { resolve } from "./target.js";

const RUN_LIMIT = 2000;

/**
 * @param {import("./outline.js").Item} item
 * @param {import("./names.js").Namer} namer
 * @returns {object[]} The item as the host takes it; nothing, if names have already said all its text.
 */
export function entriesOf(item, namer) {
  const place = { index: item.index, offScreen: item.onScreen ? undefined : true };
  if (item.kind === "control") return [{ ...item.control, ...place }];
  if (item.kind === "text") {
    const text = textOf(item, item.mark ? undefined : namer.used);
    const isSaid = !text || (item.mark && !textOf(item, namer.used)) || /^[\s|·•,.:;*()–—-]+$/.test(text);
    return isSaid ? [] : [{ text: shorten(text, RUN_LIMIT), mark: item.mark || undefined, ...place }];
  }
  const title = squeeze(item.element.getAttribute("aria-label") ?? item.element.getAttribute("title"));
  if (item.kind === "frame") return [{ frame: nodeId(item.element), text: title, ...place }];
  return [{ text: title, mark: "dialog", ...place }];
}

/** @param {{inside?: import("./target.js").Target, controls: number, chars: number, from: number}} request */
export function snapshot({ inside, ...allowance }) {
  watch();
  const { items, resumeAt, count, namer } = outline(inside ? resolve(inside) : usableRoot(), allowance);
  const usable = withoutBackdrop(items);
  labelRows(controlsIn(usable));
  const page = document.scrollingElement;
  return {
    title: document.title,
    entries: usable.flatMap((item) => entriesOf(item, namer)),
    resumeAt,
    count,
    above: Math.round(scrollY),
    below: page ? Math.max(0, Math.round(page.scrollHeight - page.clientHeight - scrollY)) : 0,
  };
}

/**
 * @param {string} query
 * @param {number} most
 */
export function find(query, most) {
  watch();
  const { items, resumeAt, namer } = outline(usableRoot(), { controls: Infinity, chars: Infinity });
  const usable = withoutBackdrop(items);
  const phrase = squeeze(query).toLowerCase();
  const words = phrase.split(" ");
  const controls = controlsIn(usable);
  // Labels are costly, so on a large page only a control with one of the words near it gets one.
  /** @type {Map<Element, boolean>} */
  const mentions = new Map();
  const isNear = (/** @type {Element} */ element) => {
    const row =
      element.closest("tr, li, article, [role=row]") ?? element.parentElement?.parentElement ?? element;
    if (!mentions.has(row))
      mentions.set(
        row,
        words.some((word) => row.textContent?.toLowerCase().includes(word)),
      );
    return mentions.get(row);
  };
  const near = new Set(
    controls.filter(
      (item) => controls.length < 500 || score(item.control, phrase, words) || isNear(item.element),
    ),
  );
  labelRows(controls, (item) => near.has(item));
  const matches = [...near]
    .map((item) => ({ item, score: score(item.control, phrase, words) }))
    .filter((match) => match.score)
    .sort((a, b) => b.score - a.score || Number(b.item.onScreen) - Number(a.item.onScreen));
  return {
    total: matches.length,
    whole: resumeAt === null,
    entries: matches.slice(0, most).map(({ item, score }) => ({ ...entriesOf(item, namer)[0], score })),
    frames: usable.filter((item) => item.kind === "frame").map((item) => nodeId(item.element)),
  };
}

/**
 * @param {import("./describe.js").Control} control
 * @param {string} phrase
 * @param {string[]} words
 */
function score(control, phrase, words) {
  const name = (control.name || control.hint || "").toLowerCase();
  const value = control.secret ? "" : control.value;
  const [placeholder, held, role, row] = [control.placeholder, value, control.role, control.row].map(
    (text) => text?.toLowerCase() ?? "",
  );
  if (name === phrase) return 9;
  if (name.startsWith(phrase)) return 8;
  if (name.includes(phrase)) return 7;
  if (row === phrase) return 6;
  if (placeholder.includes(phrase) || held.includes(phrase)) return 5;
  if (row.includes(phrase) || role.includes(phrase)) return 4;
  const all = `${name} ${placeholder} ${held} ${role} ${row} ${control.hint ?? ""}`.toLowerCase();
  if (!words.every((word) => all.includes(word))) return 0;
  return words.every((word) => all.split(" ").includes(word)) ? 3 : 2;
}

/**
 * Called through the debugger, which alone can list listeners.
 * @param {{pointer: boolean, keys: boolean}[]} kinds
 * @param {Node[]} nodes
 */
export function noteListeners(kinds, ...nodes) {
  nodes.forEach((node, at) => {
    if (node instanceof Element) listeners.set(node, kinds[at]);
  });
}
