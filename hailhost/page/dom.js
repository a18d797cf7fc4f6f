/** The flat tree, as it is drawn: through shadow roots, closed ones too, and slots. */

const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
// A form's fields and a document's images hide its own properties of the same name.
const firstChildOf = /** @type {(this: Node) => Node | null} */ (
  Object.getOwnPropertyDescriptor(Node.prototype, "firstChild")?.get
);
/** @type {((element: HTMLElement) => object) | undefined} Missing outside the content script's world. */
const openOrClosed = globalThis.chrome?.dom?.openOrClosedShadowRoot;

/** @type {WeakMap<Node, number>} */
const ids = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();
const collected = new FinalizationRegistry((/** @type {number} */ id) => elements.delete(id));
let lastId = 0;

/** `found` hears of every shadow root that is come upon. */
export const shadowRoots = { found: (/** @type {ShadowRoot} */ _) => {} };

/** @param {Element} element */
export function nodeId(element) {
  let id = ids.get(element);
  if (!id) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/**
 * @param {Element} element
 * @returns {number | undefined} Its id, if the host was ever told of it.
 */
export function knownId(element) {
  return ids.get(element);
}

/**
 * @param {number} id
 * @returns {Element | null} Null once it has left this document.
 */
export function elementById(id) {
  const element = elements.get(id)?.deref();
  return element?.isConnected && element.ownerDocument === document ? element : null;
}

/**
 * @param {Element} element
 * @returns {ShadowRoot | null}
 */
export function shadowOf(element) {
  const tag = element.localName;
  if (!SHADOW_HOSTS.has(tag) && !tag.includes?.("-")) return null;
  const root = /** @type {ShadowRoot | null} */ (
    openOrClosed && element instanceof HTMLElement ? openOrClosed(element) : element.shadowRoot
  );
  if (root) shadowRoots.found(root);
  return root ?? null;
}

/**
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = firstChildOf.call(shadowOf(element) ?? element); child; child = child.nextSibling) {
    children.push(child);
  }
  return children;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  // `assignedSlot` is null under a closed root.
  const slot = /** @type {Element} */ (node).assignedSlot;
  return slot ?? [...root.querySelectorAll("slot")].find((s) => s.assignedNodes().includes(node)) ?? parent;
}

/**
 * @param {Node | null} node
 * @param {(element: Element) => unknown} test
 * @returns {Element | null} The node itself, or its nearest ancestor that passes.
 */
export function closest(node, test) {
  for (let at = node; at; at = parentOf(at)) if (at instanceof Element && test(at)) return at;
  return null;
}

/**
 * @param {Element} ancestor
 * @param {Node | null} node
 */
export function contains(ancestor, node) {
  return ancestor.contains(node) || closest(node, (element) => element === ancestor) !== null;
}

/**
 * @param {Element | null} start
 * @param {(root: ShadowRoot) => Element | null} inner
 */
function descend(start, inner) {
  let element = start;
  while (element) {
    const root = shadowOf(element);
    const next = root && inner(root);
    if (!next || next.getRootNode() !== root) break;
    element = next;
  }
  return element;
}

/**
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  return descend(document.elementFromPoint(x, y), (root) => root.elementFromPoint(x, y));
}

export function focusedElement() {
  return descend(document.activeElement, (root) => root.activeElement);
}

/** @param {Element} element */
export function isFrame(element) {
  return element.localName === "iframe" || element.localName === "frame";
}

/** @param {string | null | undefined} text */
export function squeeze(text) {
  return text ? text.replace(/[\s\u200b]+/g, " ").trim() : "";
}

/**
 * @param {string} text
 * @param {number} limit
 */
export function shorten(text, limit) {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).toWellFormed()}…`;
}

/** The part of the address whose change by script ends refs. The host's rule is the same. */
export function route() {
  return location.pathname + (/^#!?\/[^?]*/.exec(location.hash)?.[0] ?? "");
}
