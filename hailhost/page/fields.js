/** Getting a field ready for keys, reading it back, and choosing in a select. */

import { noteDispatch } from "./activity.js";
import { begin, report } from "./changes.js";
import { describe, isDisabled, isReadOnly, rawValue } from "./describe.js";
import { closest, contains, focusedElement, isFrame, nodeId, route, shorten, squeeze } from "./dom.js";
import { arm } from "./guard.js";
import { reach } from "./pointer.js";
import { controlRole, isEditor, listeners } from "./roles.js";
import { Lease, nextFrame, painted, Refusal } from "./runtime.js";
import { codeBoxes, isSecret } from "./secrets.js";
import { isStill, resolve } from "./target.js";

/** @typedef {import("./target.js").Target} Target */
/** @typedef {{keys: string[], texts: string[]}} Strokes */

const PICKERS = /^(date|time|datetime-local|month|week|color|range)$/;
const TEXT_TYPES = /^(text|search|email|url|tel|password|number)$/;

/** @type {Element[]} The field being typed into, and those that the page moved on to. */
let typedInto = [];

/** @param {Element} element */
function takesText(element) {
  if (element instanceof HTMLInputElement) return TEXT_TYPES.test(element.type) || PICKERS.test(element.type);
  return element instanceof HTMLTextAreaElement || isEditor(element);
}

/** The focused element, or the frame that has it. */
export function focus() {
  const element = focusedElement();
  if (element && isFrame(element)) return { frame: nodeId(element) };
  const isNothing = !element || (element === document.body && !isEditor(element));
  return isNothing ? {} : { control: describe(closest(element, isEditor) ?? element) };
}

/**
 * @param {Target} target
 * @param {Lease} lease
 */
function usable(target, lease) {
  const element = resolve(target);
  if (isDisabled(element)) throw new Refusal("disabled");
  if (isReadOnly(element)) throw new Refusal("readonly");
  // A field's own floating label or icon may lie over it; only another layer is in the way.
  try {
    reach(element, lease);
  } catch (error) {
    const box = element.getBoundingClientRect();
    const over = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    const wrapper = element.parentElement?.parentElement;
    const isOwn = wrapper?.contains(over) && wrapper.getBoundingClientRect().height < box.height + 60;
    if (
      !(error instanceof Refusal && error.refusal.kind === "covered" && isOwn) &&
      element !== focusedElement()
    )
      throw error;
  }
  return element;
}

/**
 * Focuses the field, selects what is to be replaced, and arms the guard for whichever strokes will follow.
 * @param {Target} target
 * @param {{clear: boolean, secrets: boolean, whole: string | null, fast: Strokes, slow: Strokes | null,
 *          breaks: boolean}} request
 *   `whole` is the text itself, if it is short enough for a picker; `slow` is one key for each character.
 */
export async function prepare(target, { clear, secrets, whole, fast, slow, breaks }) {
  const lease = new Lease();
  await painted;
  if (!takesText(resolve(target))) throw new Refusal("unfit", { tag: resolve(target).localName });
  const field = /** @type {HTMLInputElement} */ (usable(target, lease));
  const secret = isSecret(field);
  if (secret && !secrets) throw new Refusal("secret");
  if (breaks && field instanceof HTMLInputElement) throw new Refusal("one line");
  const isPicker = field instanceof HTMLInputElement && PICKERS.test(field.type);
  if (isPicker && !accepts(field, whole)) throw new Refusal("format", { type: field.type });
  const late = begin();
  const held = rawValue(field) ?? "";
  lease.require();
  noteDispatch();
  field.focus({ preventScroll: true });
  if (!contains(field, focusedElement())) throw new Refusal("unfocusable");
  typedInto = [field];
  if (isPicker) {
    field.value = whole ?? "";
    announce(field);
  } else {
    select(field, clear);
  }
  const byKeys = slow !== null && wantsKeys(field, whole ?? "");
  const startRoute = route();
  let hasBegun = false;
  /** @param {Event} event */
  const objection = (event) => {
    const focused = focusedElement();
    if (!hasBegun && (route() !== startRoute || !isStill(field, { ...target, anyName: true })))
      return "changed";
    if (event.type !== "keydown" && event.type !== "beforeinput") return "";
    const current = /** @type {Element} */ (typedInto.at(-1));
    const advances = hasBegun && focused && isNextBox(current, focused) && (secrets || !isSecret(focused));
    hasBegun = true;
    if (contains(current, focused)) return "";
    if (!advances) return "unfocused";
    typedInto.push(focused);
    return "";
  };
  const strokes = isPicker ? { keys: [], texts: [] } : byKeys ? slow : fast;
  arm({ lease, objection, ...strokes });
  const isBoxed = byKeys && field.maxLength > 0 && field.maxLength < (whole ?? "").length;
  return {
    late,
    secret,
    isPicker,
    byKeys,
    isBoxed,
    isRich: isEditor(field),
    held: clear ? "" : held,
    isEmpty: !held,
  };
}

/** A page may move on from a full box only after a timer or a frame. */
export async function awaitNextBox() {
  const box = /** @type {HTMLInputElement} */ (typedInto.at(-1));
  const hasNext = box.maxLength > 1 ? box.nextElementSibling : codeBoxes(box).length;
  for (let frames = 0; hasNext && frames < 4; frames++) {
    if (focusedElement() !== box || box.value.length < box.maxLength) return;
    await nextFrame();
  }
}

/**
 * Whether the page has a reason to move the typing on from one field to the other, as code boxes do.
 * @param {Element} from
 * @param {Element} to
 */
function isNextBox(from, to) {
  if (!(from instanceof HTMLInputElement && to instanceof HTMLInputElement)) return false;
  const isFull = from.maxLength > 0 ? from.value.length >= from.maxLength : from.value.length === 1;
  return (
    isFull &&
    from.type === to.type &&
    !to.readOnly &&
    !!(from.compareDocumentPosition(to) & Node.DOCUMENT_POSITION_FOLLOWING)
  );
}

/**
 * Masks, code boxes and autocompletes look at each key; other fields take their text at once.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function wantsKeys(field, text) {
  if (listeners.get(field)?.keys || (field.maxLength > 0 && field.maxLength < text.length)) return true;
  if (field.matches("[onkeydown], [onkeypress], [onkeyup], [type=tel], [data-mask], [placeholder*=__]"))
    return true;
  return field.localName === "input" && (controlRole(field) === "combobox" || /^[\d\s()+./-]+$/.test(text));
}

/**
 * @param {HTMLInputElement} picker
 * @param {string | null} text
 */
function accepts(picker, text) {
  if (text === null) return false;
  if (picker.type === "color") return /^#[0-9a-f]{6}$/i.test(text);
  if (picker.type === "range") return text.trim() !== "" && Number.isFinite(Number(text));
  const trial = Object.assign(document.createElement("input"), { type: picker.type, value: text });
  return trial.value !== "" || text === "";
}

/**
 * @param {HTMLInputElement} field
 * @param {boolean} all Otherwise the caret goes to the end.
 */
function select(field, all) {
  const selection = getSelection();
  if (isEditor(field)) {
    selection?.selectAllChildren(field);
    // Editors learn of a selection from this event, which would otherwise come after the text.
    if (!all) selection?.modify("move", "forward", "documentboundary");
    document.dispatchEvent(new Event("selectionchange"));
  } else if (all) {
    field.select();
  } else if (field.selectionStart !== null) {
    field.setSelectionRange(field.value.length, field.value.length);
  } else {
    selection?.modify("move", "forward", "documentboundary"); // Email and number fields hide their caret.
  }
}

/** @param {Element} field */
function announce(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * The report, with what the field holds once the page has had its say.
 * @param {number} patienceMs
 */
export async function readBack(patienceMs) {
  const outcome = await report(patienceMs);
  const [field] = typedInto;
  const boxes = codeBoxes(field);
  const filled =
    typedInto.length > 1 || !boxes.length
      ? typedInto
      : boxes.slice(boxes.indexOf(/** @type {any} */ (field)));
  const holds = (field.matches("[maxlength='1']") ? filled : typedInto)
    .map((box) => rawValue(box) ?? "")
    .join("");
  return { ...outcome, holds, fields: typedInto.map(nodeId), isGone: !field.isConnected };
}

/**
 * Arms the guard for keys that go to whatever has the focus.
 * @param {Strokes} strokes
 * @param {{starts?: boolean, secrets?: boolean, stays?: boolean}} rules `stays`: only in the field just typed into.
 */
export async function expectKeys(strokes, { starts, secrets, stays }) {
  const lease = new Lease();
  await painted;
  const focused = focus();
  const late = starts ? begin() : null;
  const objection = () => {
    const element = focusedElement();
    if (stays) return typedInto.some((field) => contains(field, element)) ? "" : "unfocused";
    return !secrets && element && isSecret(element) ? "secret" : "";
  };
  arm({
    lease,
    ...strokes,
    objection: (event) => (event.type === "keydown" || !strokes.keys.length ? objection() : ""),
  });
  return { ...focused, late };
}

/**
 * @param {Target} target
 * @param {string[]} wanted Values or labels.
 * @param {boolean} adds
 */
export async function choose(target, wanted, adds) {
  const lease = new Lease();
  const menu = resolve(target);
  if (!(menu instanceof HTMLSelectElement)) throw new Refusal("unfit", { tag: menu.localName });
  usable(target, lease);
  if (!menu.multiple && wanted.length !== 1) throw new Refusal("single");
  const options = [...menu.options];
  const chosen = wanted.map((word) => {
    const fold = (/** @type {string} */ text) => squeeze(text).toLowerCase();
    const tests = /** @type {((option: HTMLOptionElement) => boolean)[]} */ ([
      (option) => option.value === word,
      (option) => option.label === word,
      (option) => fold(option.label) === fold(word) || fold(option.value) === fold(word),
    ]);
    const option = tests.map((test) => options.find(test)).find(Boolean);
    if (option?.matches(":disabled")) throw new Refusal("option disabled", { word });
    if (option) return option;
    const choices = options.slice(0, 100).map((choice) => shorten(choice.label, 60));
    throw new Refusal("no option", { word, choices, total: options.length });
  });
  const late = begin();
  lease.require();
  noteDispatch();
  menu.focus({ preventScroll: true });
  const expected = options.filter(
    (option) => chosen.includes(option) || (adds && menu.multiple && option.selected),
  );
  if (menu.multiple) for (const option of options) option.selected = expected.includes(option);
  else expected[0].selected = true;
  announce(menu);
  typedInto = [menu];
  return { late, expected: expected.map((option) => option.label).join(", ") };
}
