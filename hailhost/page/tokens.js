/** Secrets outside a field's value: which attributes hold one, and which values the host must hide. */

import { shadowOf } from "./dom.js";
import { onDispose } from "./runtime.js";
import { isSecret } from "./secrets.js";

const SECRET_NAME =
  /token|[cx]srf|nonce|secret|passw|sess(ion)?[_-]?(id|key|$)|api[_-]?key|auth(?!or(?!iz))|credential|signature|jwt|otp\b/i;
const HARMLESS_META = /^(og:|twitter:|article:|description|keywords|viewport|generator|author|robots)/i;
const LARGE_PAGE = 5000;
const NO_HOSTS = "a, b, code, dd, dl, dt, em, i, img, input, li, option, path, pre, strong, td, th, tr, ul";

/** @type {Element[] | null} The spans and paragraphs with a shadow root, while the document stays as it is. */
let textHosts = null;
const watcher = new MutationObserver(() => {
  textHosts = null;
  watcher.disconnect();
});
onDispose(() => watcher.disconnect());

/**
 * Asking for a closed root is slow, so on a large page the spans and paragraphs that have content are
 * asked again only once some node has been added or removed.
 * @param {Document | ShadowRoot} root
 */
function possibleHosts(root) {
  if (root !== document || document.getElementsByTagName("*").length < LARGE_PAGE)
    return root.querySelectorAll(`:not(${NO_HOSTS})`);
  if (!textHosts) {
    textHosts = [...document.querySelectorAll("span, p")].filter(shadowOf);
    watcher.observe(document, { childList: true, subtree: true });
  }
  return new Set([...document.querySelectorAll(`:not(span, p, ${NO_HOSTS}), :empty`), ...textHosts]);
}

/** @returns {(Document | ShadowRoot)[]} The document and each shadow root in it, closed ones too. */
export function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of possibleHosts(root)) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/** @param {string} value */
function looksRandom(value) {
  return (
    /^[\w+/=.:%~-]{20,}$/.test(value) &&
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    !/^https?:|^\//.test(value)
  );
}

/**
 * @param {Element} element
 * @param {string} name
 */
export function isSecretAttribute(element, name) {
  const value = element.getAttribute(name) ?? "";
  if (SECRET_NAME.test(name)) return true;
  if (element instanceof HTMLMetaElement && /^(content|value|data-)/.test(name)) {
    const key = element.name || element.getAttribute("property") || element.httpEquiv || element.id;
    if (/^csrf-param$/i.test(key) || HARMLESS_META.test(key)) return false;
    return SECRET_NAME.test(key) || /cookie/i.test(key) || looksRandom(value);
  }
  return /value/.test(name) && isSecret(element);
}

/** @param {(Document | ShadowRoot)[]} roots */
export function secretValues(roots = allRoots()) {
  const values = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll("input, textarea, meta")) {
      if (element instanceof HTMLMetaElement) {
        if (element.content.length >= 6 && isSecretAttribute(element, "content"))
          values.push(element.content);
        continue;
      }
      const { type, name, id, value, defaultValue } = /** @type {HTMLInputElement} */ (element);
      if (!(value || defaultValue) || !isSecret(element)) continue;
      // Most hidden fields hold a page number or a product's id, which must stay readable elsewhere.
      const isToken = SECRET_NAME.test(`${name || id}`)
        ? value.length >= 6
        : looksRandom(value) && !/id$/i.test(name);
      if (type !== "hidden" || isToken) values.push(value, defaultValue);
    }
  }
  return [...new Set(values)].filter((value) => value.length <= 4096).slice(0, 100);
}
