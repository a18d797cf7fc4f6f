// Removes other extensions' frames, and gives their number. Injected only into a tab that an agent holds.
(() => {
  /**
   * @param {Document | ShadowRoot} root
   * @returns {Element[]}
   */
  const framesIn = (root) =>
    [...root.querySelectorAll("*")].flatMap((element) => {
      if (element instanceof HTMLIFrameElement)
        return element.src.startsWith("chrome-extension:") ? element : [];
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      return shadow ? framesIn(/** @type {ShadowRoot} */ (shadow)) : [];
    });
  const frames = framesIn(document);
  for (const frame of frames) frame.remove();

  // Attaching focuses the page anew, which would bring a password manager's menu straight back.
  const [focused, until] = [document.activeElement, Date.now() + 3000];
  globalThis.hailHearFocus = (event) => {
    const isRefocus = Date.now() < until && document.activeElement === focused;
    if (isRefocus) event.stopImmediatePropagation();
    if (!isRefocus || event.type === "focusin") globalThis.hailHearFocus = undefined;
  };
  return frames.length;
})();
