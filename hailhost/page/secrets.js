/** Which fields hold what must never reach a result: passwords, one-time codes, cards and tokens. */

import { closest, parentOf, squeeze } from "./dom.js";

export const REDACTED = "[redacted]";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/;
const SECRET_WORDS =
  /pass ?(word|code|phrase|wd)|\b(pwd|pin|otp|totp|2 ?fa|mfa|cvv|cvc|csc)\d*\b|(one time|verification|security|auth\w*|sms|recovery) ?code|(card|cc) ?(number|num|no)\b|(credit|debit) ?card(?! ?(holder|name))|\b(api|secret|private) ?key\b|\b(access|auth|api) ?token\b/i;

/** @type {WeakSet<Element>} A "show password" button makes a password field a text field. */
const onceSecret = new WeakSet();

/** @type {Map<Node, Map<string, string>>} Each root's labels by the id that they are for, for one task. */
const labelTexts = new Map();

/** @param {Element} element */
export function isSecret(element) {
  if (onceSecret.has(element)) return true;
  if (element instanceof HTMLInputElement && element.type === "hidden") return true;
  const isTextField =
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) &&
    /^(password|text|textarea|tel|number|month)$/.test(element.type);
  const secret = isTextField
    ? saysSecret(element) || isCodeBox(element) || isMasked(element)
    : element instanceof HTMLSelectElement
      ? asksForSecret(element)
      : element.hasAttribute("contenteditable") && isMasked(element);
  if (secret) onceSecret.add(element);
  return secret || (isTextField && isCardNumber(element.value));
}

/** @param {Element} field */
function asksForSecret(field) {
  return SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete")?.toLowerCase() ?? "");
}

/** @param {Element} field */
function isMasked(field) {
  return /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function saysSecret(field) {
  return field.type === "password" || asksForSecret(field) || SECRET_WORDS.test(wordsAbout(field));
}

/** @param {string} value Whether it has the form and the check digit of a payment card. */
function isCardNumber(value) {
  const digits = value.length < 25 ? value.replace(/[ -]/g, "") : "";
  if (!/^([2-6]\d{15}|3[47]\d{13})$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return weighted.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function wordsAbout(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const texts = [field.name, field.id, field.getAttribute("aria-label"), field.placeholder];
  if (field.localName === "input") {
    const named = field.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const near = field.previousElementSibling;
    const labels = [field.closest("label"), ...named.map((id) => root.getElementById?.(id))];
    if (near instanceof HTMLLabelElement && !near.control) labels.push(near);
    texts.push(...labels.map((label) => squeeze(label?.textContent).slice(0, 60)), labelFor(field.id, root));
  }
  return texts
    .join(" | ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ");
}

/**
 * @param {string} id
 * @param {Document | ShadowRoot} root
 */
function labelFor(id, root) {
  if (!id) return "";
  if (!labelTexts.has(root)) {
    if (!labelTexts.size) queueMicrotask(() => labelTexts.clear());
    const labels = [...root.querySelectorAll("label")];
    labelTexts.set(
      root,
      new Map(labels.map((label) => [label.htmlFor, squeeze(label.textContent).slice(0, 60)])),
    );
  }
  return labelTexts.get(root)?.get(id) ?? "";
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field Often only the first box, or the text above, says what for. */
function isCodeBox(field) {
  const boxes = field.maxLength === 1 ? codeBoxes(field) : [];
  if (boxes.some(saysSecret)) return true;
  const group = boxes.length >= 4 && closest(field, (at) => /\p{L}/u.test(at.textContent ?? ""));
  return !!group && SECRET_WORDS.test((group.textContent ?? "").slice(0, 300).replaceAll("-", " "));
}

/**
 * @param {Element} field
 * @returns {HTMLInputElement[]} The one-character boxes that it is one of.
 */
export function codeBoxes(field) {
  for (let at = parentOf(field), up = 0; at && up < 3; at = parentOf(at), up++) {
    const boxes = [
      ...(at.contains(field) ? at : /** @type {ShadowRoot} */ (field.getRootNode())).querySelectorAll(
        "input",
      ),
    ].filter((box) => box.maxLength === 1);
    if (boxes.length > 1) return boxes;
  }
  return [];
}
