// Removes other extensions' frames, such as a password manager's menu: while a tab has one, Chrome lets no
// debugger into it. The host injects this only into a tab that an agent holds.
{
  /** @param {Document | ShadowRoot} root */
  const evict = (root) => {
    for (const element of root.querySelectorAll("*")) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) evict(/** @type {ShadowRoot} */ (shadow));
      if (element instanceof HTMLIFrameElement && element.src.startsWith("chrome-extension:"))
        element.remove();
    }
  };
  evict(document);

  // Attaching focuses the page anew, which would bring the menu straight back.
  const [focused, until] = [document.activeElement, Date.now() + 3000];
  globalThis.hailHearFocus = (event) => {
    const isRefocus = Date.now() < until && document.activeElement === focused;
    if (isRefocus) event.stopImmediatePropagation();
    if (!isRefocus || event.type === "focusin") globalThis.hailHearFocus = undefined;
  };
}
