/** Which fields hold what must never reach a result: passwords, one-time codes, cards and tokens. */

import { squeeze } from "./dom.js";

export const REDACTED = "[redacted]";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/;
const SECRET_WORDS =
  /pass ?(word|code|phrase|wd)|\b(pwd|pin|otp|totp|2 ?fa|mfa|cvv|cvc|csc)\d*\b|(one time|verification|security|auth\w*|sms|recovery) ?code|(card|cc) ?(number|num|no)\b|credit ?card/i;

/** @type {WeakSet<Element>} A "show password" button makes a password field a text field. */
const onceSecret = new WeakSet();

/** @param {Element} element */
export function isSecret(element) {
  if (onceSecret.has(element)) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  if (element.type === "hidden") return true;
  if (!/^(password|text|textarea|tel|number|month)$/.test(element.type)) return false;
  const secret =
    element.type === "password" ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete")?.toLowerCase() ?? "") ||
    SECRET_WORDS.test(wordsAbout(element)) ||
    isCodeBox(element) ||
    getComputedStyle(element).getPropertyValue("-webkit-text-security") === "disc";
  if (secret) onceSecret.add(element);
  return secret;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function wordsAbout(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const near = field.previousElementSibling;
  const label =
    field.closest("label") ??
    (near instanceof HTMLLabelElement && near.htmlFor === field.id ? near : null) ??
    (field.id && field.value ? root.querySelector(`label[for="${CSS.escape(field.id)}"]`) : null);
  const texts = [field.name, field.id, field.getAttribute("aria-label"), field.placeholder];
  if (field.localName === "input") texts.push(squeeze(label?.textContent).slice(0, 60));
  return texts
    .join(" | ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ");
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field Only the first box of a code says what it is for. */
function isCodeBox(field) {
  return field.maxLength === 1 && codeBoxes(field).some((box) => box.autocomplete === "one-time-code");
}

/**
 * @param {Element} field
 * @returns {HTMLInputElement[]} The one-character boxes that it is one of.
 */
export function codeBoxes(field) {
  for (let at = field.parentElement, up = 0; at && up < 3; at = at.parentElement, up++) {
    const boxes = [...at.querySelectorAll("input")].filter((box) => box.maxLength === 1);
    if (boxes.length > 1) return boxes;
  }
  return [];
}
