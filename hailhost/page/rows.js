/**
 * Row labels: the text that says which row, card or dialog a control is in.
 *
 * A label remembers where its text stood, so it can be checked later without the other rows. It holds
 * while that text is still in that place; the rest of the row may change freely.
 */

import { childrenOf, closest, contains, parentOf, shorten, squeeze } from "./dom.js";
import { controlRole } from "./roles.js";
import { isSecret } from "./secrets.js";

/** @typedef {() => Element[] | Node[] | null} Source Finds a stretch of the row again; null if it is another row's now. */
/** @typedef {{text: string, holder: Element, index: number, source: Source, weak: boolean}} Chunk */
/** @typedef {{id: number, parts: Chunk[]}} Label */

const MOST_CHUNKS = 12;
const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article]";
const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
const LIVE = "output, [role=status], [role=alert], [role=timer], [role=tooltip]";
const ROW_CLASS = /(^|[\s_-])(row|card|item|tile|entry|result|modal|dialog)(\s|$)/i;
const CLOCK = /\d:\d\d|\d\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?)\b|just now/i;

/** @type {WeakMap<Element, Label[]>} */
const remembered = new WeakMap();
let lastLabel = 0;

/** @param {string} text Whether it may well change by itself. */
export function looksLikeClock(text) {
  return text.length < 60 && CLOCK.test(text);
}

/** @param {Label} label */
export function labelText(label) {
  return label.parts.map((part) => shorten(part.text, 50)).join(" · ");
}

/**
 * @param {Element} element
 * @param {number} id
 */
export function labelHolds(element, id) {
  const label = remembered.get(element)?.find((known) => known.id === id);
  if (!label) return false;
  // A page may rebuild the row around the same control.
  return holds(element, label) || (label.parts.length > 0 && labelsFor([element])[0].id === id);
}

/**
 * @param {Element[]} alike Controls with one role and name, in reading order.
 * @returns {Label[]} For each, the label that it already has if that still serves.
 */
export function labelsFor(alike) {
  const kept = alike.map((element) => remembered.get(element)?.find((label) => holds(element, label)));
  const texts = kept.map((label) => label && labelText(label));
  const uses = Map.groupBy(texts, (text) => text);
  const serves = texts.map(
    (text) => text !== undefined && (alike.length === 1 || (text && uses.get(text)?.length === 1)),
  );
  if (serves.every(Boolean)) return /** @type {Label[]} */ (kept);
  const fresh = alike.length === 1 ? [loneParts(alike[0])] : tellApart(candidatesOf(alike));
  return alike.map((element, at) => {
    const label = kept[at];
    if (!label) return remember(element, fresh[at]);
    // The element is unchanged, so it keeps its number; the label only gains what now tells it apart.
    if (!serves[at])
      label.parts.push(...fresh[at].filter((part) => !label.parts.some((old) => old.text === part.text)));
    return label;
  });
}

/**
 * @param {Element} element
 * @param {Chunk[]} parts
 */
function remember(element, parts) {
  const labels = remembered.get(element) ?? [];
  const words = (/** @type {Chunk[]} */ chunks) => chunks.map((chunk) => chunk.text).join("\n");
  const same = labels.find((label) => words(label.parts) === words(parts));
  const label = { id: same?.id ?? ++lastLabel, parts };
  remembered.set(element, [label, ...labels.filter((other) => other !== same)].slice(0, 16));
  return label;
}

/**
 * @param {Element} element
 * @param {Label} label
 */
function holds(element, label) {
  return label.parts.every((part) => {
    const now = chunksOf(part.source, element);
    const inPlace = now.filter((chunk) => chunk.holder === part.holder);
    if (inPlace.length) return inPlace.some((chunk) => chunk.text === part.text);
    if (now[part.index]?.text === part.text) return true;
    // Rebuilt, with something new in front of it.
    const twins = now.filter((chunk) => kindOf(chunk.holder) === kindOf(part.holder));
    return twins[0]?.text === part.text && twins.length === 1;
  });
}

/** @param {Element} element */
function kindOf(element) {
  return `${element.localName}.${element.classList[0] ?? ""}`;
}

/**
 * The first texts of a stretch, leaving out `self`.
 * @param {Source} source
 * @param {Element} self
 */
function chunksOf(source, self) {
  /** @type {Chunk[]} */
  const chunks = [];
  let budget = 200;
  let joinable = false;
  /**
   * @param {Node} node
   * @param {Element} holder
   * @param {boolean} weak
   */
  function gather(node, holder, weak) {
    if (chunks.length > MOST_CHUNKS || budget-- < 0) return;
    if (node instanceof Text) {
      const last = chunks.at(-1);
      if (joinable && last) last.text += node.data;
      else if (/\S/.test(node.data))
        chunks.push({ text: node.data, holder, index: chunks.length, source, weak });
      else return;
      joinable = true;
    } else if (node instanceof Element && node.localName === "mark") {
      for (const child of childrenOf(node)) gather(child, holder, weak);
    } else if (node instanceof Element) {
      joinable = false;
      if (node === self || !isDrawn(node) || node.matches(LIVE)) return;
      const role = controlRole(node);
      if (role === "textbox" || node.localName === "select" || node.localName === "input") {
        const value =
          node instanceof HTMLInputElement && role === "textbox" && !isSecret(node) ? node.value : "";
        // Filling one field must not end the ref of the next.
        if (value && /^(button|link|clickable|)$/.test(controlRole(self)))
          gather(new Text(value), node, true);
      } else if (node instanceof HTMLImageElement) {
        gather(new Text(node.alt), node, true);
      } else {
        for (const child of childrenOf(node)) gather(child, node, weak || role === "button");
      }
      joinable = false;
    }
  }
  for (const node of source() ?? []) gather(node, parentOf(node) ?? self, false);
  for (const chunk of chunks) {
    chunk.text = squeeze(chunk.text.slice(0, 400));
    chunk.weak ||= looksLikeClock(chunk.text) || !/[\p{L}\p{N}]/u.test(chunk.text);
  }
  return chunks.slice(0, MOST_CHUNKS);
}

/** @param {Element} element */
function isDrawn(element) {
  return (
    element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === "contents"
  );
}

/**
 * @param {Element} container
 * @param {Element} element
 * @returns {Source}
 */
function within(container, element) {
  return () => (contains(container, element) ? [container] : null);
}

/**
 * For flat layouts, where a row is only the siblings on one side of the control.
 * @param {Element} branch
 * @param {Element} element
 * @param {Map<Element, number>} owners
 * @param {"previousSibling" | "nextSibling"} side
 * @returns {Source}
 */
function beside(branch, element, owners, side) {
  return () => {
    if (!contains(branch, element)) return null;
    const nodes = [];
    for (let at = branch[side]; at && nodes.length < 24; at = at[side]) {
      if (
        at instanceof Element &&
        (owners.has(at) || (at.nodeName === branch.nodeName && at.textContent === branch.textContent))
      )
        break;
      nodes.push(at);
    }
    return side === "nextSibling" ? nodes : nodes.reverse();
  };
}

/**
 * @param {Element} element
 * @returns {Source}
 */
function columnHeader(element) {
  return () => {
    const cell = element.closest("td, th");
    const header =
      cell instanceof HTMLTableCellElement && cell.closest("table")?.rows[0]?.cells[cell.cellIndex];
    return header && header !== cell ? [header] : null;
  };
}

/** @param {Element} element */
function isRow(element) {
  if (element.matches(ROWS) || element.matches(DIALOGS)) return true;
  if (element === document.body || element === document.documentElement) return false;
  if (ROW_CLASS.test(element.getAttribute("class") ?? "")) return true;
  return siblingRows(element).length > 0 && (element.classList.length > 0 || element.localName.includes("-"));
}

/** @param {Element} row Its neighbours of the same build. */
function siblingRows(row) {
  const [before, after] = [row.previousElementSibling, row.nextElementSibling];
  return /** @type {Element[]} */ (
    [before?.previousElementSibling, before, after, after?.nextElementSibling].filter(
      (other) =>
        other &&
        kindOf(other) === kindOf(row) &&
        other.firstElementChild?.localName === row.firstElementChild?.localName,
    )
  );
}

/**
 * @param {Element} element
 * @returns {Chunk[]}
 */
function loneParts(element) {
  for (let row = closest(parentOf(element), isRow); row; row = closest(parentOf(row), isRow)) {
    const chunks = chunksOf(within(row, element), element).filter((chunk) => !chunk.weak);
    const isDialog = row.matches(DIALOGS) || /modal|dialog/i.test(row.getAttribute("class") ?? "");
    if (!chunks.length && (isDialog || row.matches(ROWS))) return [];
    if (!chunks.length) continue;
    const title =
      chunks.find((chunk) => chunk.holder.closest(HEADINGS)) ??
      chunks.find((chunk) => /\p{L}/u.test(chunk.text));
    if (isDialog) {
      // One "Confirm" dialog often asks about many things.
      const question = chunks.find((chunk) => chunk !== title && /[?？]/.test(chunk.text));
      const asked = question ? chunks.filter((chunk) => question.holder.contains(chunk.holder)) : [];
      return [...new Set([title ?? chunks[0], ...asked])];
    }
    const others = siblingRows(row).map((other) =>
      chunksOf(() => [other], element).filter((chunk) => !chunk.weak),
    );
    const [parts] = tellApart([chunks, ...others].map((list) => [list]));
    if (parts.length) return parts;
    return title ? [title] : row.matches(ROWS) ? [chunks[0]] : [];
  }
  return [];
}

/**
 * @param {Element[]} alike
 * @returns {Chunk[][][]} For each control, the stretches that could label it, nearest first.
 */
function candidatesOf(alike) {
  /** @type {Map<Element, number>} How many of them each ancestor holds. */
  const owners = new Map();
  for (const element of alike) {
    for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
      owners.set(at, (owners.get(at) ?? 0) + 1);
    }
  }
  return alike.map((element) => {
    const branch = closest(element, (at) => owners.get(parentOf(at) ?? at) !== 1) ?? element;
    const row = closest(
      parentOf(element),
      (at) => at.matches(ROWS) || (at === branch && at !== element) || isRow(at),
    );
    const shared = parentOf(branch);
    const leads = shared && !/\S/.test(textBefore(shared, owners));
    const sources = [
      within(row && (contains(branch, row) || row.matches(ROWS)) ? row : branch, element),
      within(branch, element),
      beside(branch, element, owners, leads ? "nextSibling" : "previousSibling"),
      columnHeader(element),
      within(closest(parentOf(shared ?? branch), isRow) ?? shared ?? branch, element),
    ];
    return sources.map((source, at) => (at === 1 && row === branch ? [] : chunksOf(source, element)));
  });
}

/**
 * @param {Element} parent
 * @param {Map<Element, number>} owners
 */
function textBefore(parent, owners) {
  let text = "";
  for (let at = parent.firstChild; at && !owners.has(/** @type {Element} */ (at)); at = at.nextSibling) {
    text += at.textContent;
    if (/\S/.test(text)) break;
  }
  return text;
}

/**
 * Picks for each row the first text that no other row has there; failing that, several that narrow it down.
 * @param {Chunk[][][]} rows
 * @returns {Chunk[][]}
 */
function tellApart(rows) {
  /** @type {(Chunk | undefined)[][]} */
  const steady = [];
  /** @type {(Chunk | undefined)[][]} */
  const fickle = [];
  for (let source = 0; source < rows[0].length; source++) {
    const columns = [];
    for (let index = 0; index < MOST_CHUNKS; index++) {
      const column = rows.map((row) => row[source][index]);
      if (new Set(column.map((chunk) => chunk?.text)).size < 2) continue;
      // Row numbers stay put while the rows under them are sorted or recycled.
      const isOrdinal = [0, 1].some((first) =>
        column.every((chunk, at) => chunk?.text.replace(/^#|\.$/, "") === `${at + first}`),
      );
      if (isOrdinal || column.every((chunk) => !chunk || chunk.weak)) fickle.push(column);
      else columns.push(column);
    }
    const unique = columns.find(
      (column) => column.every(Boolean) && new Set(column.map((chunk) => chunk?.text)).size === rows.length,
    );
    // A few repeats in the first column, two people of one name, do not make a later column the better label.
    const nearlyUnique =
      columns[0] && new Set(columns[0].map((chunk) => chunk?.text)).size > rows.length * 0.6;
    steady.push(...(unique && !nearlyUnique ? [unique] : columns));
  }
  /** @type {Chunk[][]} */
  const parts = rows.map(() => []);
  let ties = [rows.map((_, at) => at)];
  for (const column of [...steady, ...fickle]) {
    ties = ties.flatMap((tie) => {
      const groups = [...Map.groupBy(tie, (at) => column[at]?.text).values()];
      for (const at of groups.length > 1 ? tie : []) {
        const chunk = column[at];
        if (chunk && parts[at].length < 3) parts[at].push(chunk);
      }
      return groups.filter((group) => group.length > 1);
    });
  }
  // Rows that nothing tells apart are still bound to their first text.
  return parts.map((found, at) =>
    found.length || rows[at].length === 1 ? found : rows[at][0].filter((chunk) => !chunk.weak).slice(0, 1),
  );
}
