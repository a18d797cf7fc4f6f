/** What an action changed: the outline before it against the outline after. */

import { beginAction, causeOf, flush, forget, touches } from "./activity.js";
import { labelRows } from "./describe.js";
import { closest, nodeId, shorten } from "./dom.js";
import { disarm } from "./guard.js";
import { controlsIn, outline, textOf, usableRoot } from "./outline.js";
import { looksLikeClock } from "./rows.js";
import { flags } from "./runtime.js";
import { markSchedule, settle, transitions } from "./settle.js";

/** @typedef {import("./outline.js").Item} Item */
/** @typedef {import("./outline.js").Outline & {texts: Map<Item, string>}} Look */

const ALLOWANCE = { controls: 100, chars: 6000 };
const MOST_TOLD = 40;

/** @type {Look | null} */
let before = null;
/** @type {Look | null} */
let reported = null;
/** @type {Map<Node, import("./activity.js").Touch>} What the action's report drew on. */
let reportedTouches = new Map();

/**
 * @param {Element | null} root
 * @returns {Look}
 */
function look(root = usableRoot()) {
  const seen = outline(root, ALLOWANCE);
  const texts = new Map();
  for (const item of seen.items) if (item.kind === "text") texts.set(item, textOf(item, seen.namer.used));
  return { ...seen, texts };
}

/** Starts an action. Returns the last action's late effects, if it had any. */
export function begin() {
  flush();
  const now = look();
  const lateEffects = flags.late && reported ? compare(reported, now, true) : null;
  beginAction();
  [before, reported, reportedTouches] = [now, null, new Map()];
  markSchedule();
  return lateEffects;
}

/**
 * Ends the input and tells what changed since `begin`. It may be called again, after more has loaded.
 * @param {number} patienceMs
 */
export async function report(patienceMs) {
  const verdict = disarm();
  await settle();
  await transitions(patienceMs);
  flush();
  for (const [node, touch] of reportedTouches)
    if (touch.direct || !touches.has(node)) touches.set(node, touch);
  reported = look();
  const changes = before && compare(before, reported, false);
  reportedTouches = new Map(touches);
  forget(true);
  return { verdict, changes };
}

/** What changed after the report. It is told once. */
export function late() {
  if (!reported) return null;
  flush();
  const now = look();
  const changes = compare(reported, now, true);
  reported = now;
  reportedTouches.clear();
  forget(!changes);
  return changes;
}

/**
 * @param {Look} old
 * @param {Look} now
 * @param {boolean} isLate
 */
function compare(old, now, isLate) {
  const fresh = now.items.filter((item) => !isUnder(item.element, old.skipped));
  const texts = new Map(now.texts);
  // Far from the screen neither look reaches, but the observer saw what was added there.
  const far = [...touches].filter(
    ([node, touch]) => touch.added && node.isConnected && isUnder(node, old.skipped),
  );
  const roots = new Set(
    far.slice(0, 10).map(([node]) => (node instanceof Element ? node : node.parentElement)),
  );
  for (const root of roots) {
    if (!root?.checkVisibility() || closest(root.parentNode, (above) => roots.has(above))) continue;
    const part = look(root);
    fresh.push(...part.items);
    for (const [item, text] of part.texts) texts.set(item, text);
  }
  const former = old.items.filter((item) => !item.element.isConnected || !isUnder(item.element, now.skipped));

  /** @param {Item} item */
  const causesOf = (item) => {
    const pieces = item.kind === "text" ? item.pieces.filter((piece) => piece instanceof Text) : [];
    const nodes = item.kind === "text" ? pieces : [item.element, ...item.element.childNodes];
    return new Set(nodes.map((node) => causeOf(node, isLate)));
  };
  /** @param {Item} item */
  const isOurs = (item) => {
    const causes = causesOf(item);
    return causes.has("direct") || causes.has("effect") || !causes.has("background");
  };

  let appeared = missingFrom(fresh, texts, former, old.texts);
  let left = missingFrom(former, old.texts, fresh, texts);
  const shape = (/** @type {string | undefined} */ text) => text?.replace(/\d+/g, "0");
  const leftShapes = new Set(left.map((item) => shape(old.texts.get(item))));
  const ticks = appeared.filter((item) => {
    const text = texts.get(item) ?? "";
    return (
      !isOurs(item) || (looksLikeClock(text) && leftShapes.has(shape(text)) && !causesOf(item).has("direct"))
    );
  });
  appeared = appeared.filter((item) => !ticks.includes(item));
  const [tickShapes, rewritten] = [
    new Set(ticks.map((item) => shape(texts.get(item)))),
    new Set([...appeared, ...ticks].map((item) => item.element)),
  ];
  left = left.filter(
    (item) => isOurs(item) && !rewritten.has(item.element) && !tickShapes.has(shape(old.texts.get(item))),
  );

  const oldControls = new Map(controlsIn(former).map((item) => [item.element, item.control]));
  const controls = controlsIn(fresh);
  const present = new Set(fresh.map((item) => item.element));
  const told = controls.filter((item) => {
    const was = oldControls.get(item.element);
    const { name, value, states } = item.control;
    const isSame = was && was.name === name && was.value === value && `${was.states}` === `${states}`;
    const isTick = was && was.name !== name && looksLikeClock(name) && !causesOf(item).has("direct");
    return !isSame && !isTick && isOurs(item);
  });
  const wanted = new Set(told.sort((a, b) => Number(b.onScreen) - Number(a.onScreen)).slice(0, MOST_TOLD));
  labelRows([...new Set([...controlsIn(now.items), ...controls])], (item) => wanted.has(item));
  const gone = controlsIn(former).filter((item) => !present.has(item.element) && isOurs(item));
  const boxes = new Set(former.map((item) => item.element));
  const opened = fresh.filter(
    (item) => (item.kind === "frame" || item.kind === "dialog") && !boxes.has(item.element),
  );
  const changes = {
    appeared: appeared.slice(0, MOST_TOLD).map((item) => shorten(texts.get(item) ?? "", 300)),
    left: left.slice(0, MOST_TOLD).map((item) => shorten(old.texts.get(item) ?? "", 80)),
    controls: [...wanted].map((item) => ({
      ...item.control,
      known: oldControls.get(item.element)?.name === item.control.name,
    })),
    gone: gone.slice(0, MOST_TOLD).map(({ control }) => control),
    opened: opened.filter(isOurs).map((item) => ({ kind: item.kind, node: nodeId(item.element) })),
  };
  if (!Object.values(changes).some((list) => list.length)) return null;
  const untold = [appeared, told].reduce((sum, list) => sum + Math.max(0, list.length - MOST_TOLD), 0);
  const hasNewElements = appeared.some((item) => !boxes.has(item.element));
  return { ...changes, untold, hasNewElements };
}

/**
 * @param {Node} node
 * @param {Set<Element>} roots
 */
function isUnder(node, roots) {
  return roots.size > 0 && closest(node, (element) => roots.has(element)) !== null;
}

/**
 * The runs of `items` that `others` lack, counting repeats.
 * @param {Item[]} items
 * @param {Map<Item, string>} texts
 * @param {Item[]} others
 * @param {Map<Item, string>} otherTexts
 */
function missingFrom(items, texts, others, otherTexts) {
  const stock = Map.groupBy(others, (item) => otherTexts.get(item));
  const isInPlace = (/** @type {Item} */ item) => {
    const twins = stock.get(texts.get(item)) ?? [];
    const at = twins.findIndex((twin) => twin.element === item.element);
    return at >= 0 && twins.splice(at, 1);
  };
  return items
    .filter((item) => texts.get(item) && !isInPlace(item))
    .filter((item) => !stock.get(texts.get(item))?.pop());
}
