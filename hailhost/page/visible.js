/** A walk over what a person could see of the page, by scrolling at most. */

import { childrenOf, parentOf } from "./dom.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * @typedef {object} Visitor
 * @property {(place: Place) => boolean} enter Returns whether to go inside.
 * @property {(node: Text, place: Place) => void} text
 * @property {(place: Place) => void} [leave] Follows an `enter` that returned true.
 * @property {(place: Place) => void} [unseen] For an element that is laid out but cannot be seen.
 */

const NEVER_DRAWN = new Set(
  "script style template noscript head title desc defs metadata datalist".split(" "),
);
const NO_CHILDREN_DRAWN = new Set(
  "input textarea select iframe frame img video audio progress meter".split(" "),
);

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
export function intersect(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
export function overlaps(a, b) {
  return a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;
}

/** @returns {Box} */
export function viewport() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** An element with what the walk knows about it. Style and layout are read only when asked for. */
export class Place {
  /** @type {DOMRect | undefined} */ #rect;
  /** @type {Box | undefined} */ #view;
  /** @type {boolean | undefined} */ #showsText;
  /** @type {Place | null | undefined} */ #backdrop;
  /** @type {string | undefined} */ #cursor;
  /** @type {Place} The nearest that has a box of its own. */
  block = this;
  inert = false;

  /**
   * @param {Element} element
   * @param {Place | null} parent
   */
  constructor(element, parent) {
    this.element = element;
    this.parent = parent;
    this.style = getComputedStyle(element);
    this.display = this.style.display;
    this.inline = this.display === "inline" || this.display === "contents";
    if (this.inline && parent) this.block = parent.block;
    this.position = this.inline ? "static" : this.style.position;
    const isRoot = element === document.documentElement || element === document.body;
    this.overflow = this.inline || isRoot ? "visible" : this.style.overflow;
    /** @type {Place | null} The nearest ancestor whose overflow applies to this element. */
    this.clipper = this.#findClipper();
    this.inert = (parent?.inert && !element.matches(":modal")) || element.hasAttribute("inert");
  }

  #findClipper() {
    if (this.position === "fixed") return null;
    let above = this.parent;
    if (this.position === "absolute") while (above?.style.position === "static") above = above.parent;
    return above && (above.overflow === "visible" ? above.clipper : above);
  }

  get rect() {
    this.#rect ??= this.element.getBoundingClientRect();
    return this.#rect;
  }

  get cursor() {
    this.#cursor ??= this.style.cursor;
    return this.#cursor;
  }

  /** @returns {Box} The part of the screen in which this element can show. */
  get view() {
    this.#view ??= this.clipper
      ? intersect(this.clipper.view, this.clipper.rect)
      : this.parent && !this.parent.clipper
        ? this.parent.view
        : viewport();
    return this.#view;
  }

  get onScreen() {
    const view = this.view;
    return view.right > view.left && view.bottom > view.top && overlaps(this.rect, view);
  }

  /** Whether nothing inside can be seen. */
  get isConcealed() {
    if (this.style.opacity === "0" && !isFadingIn(this.element)) return true;
    if (this.inline) return false;
    if (this.overflow !== "visible" && Math.min(this.rect.width, this.rect.height) <= 1) {
      return !this.element.querySelector("dialog[open], :popover-open") && !this.#hasEscapingChild();
    }
    if (this.position === "absolute" || this.position === "fixed") {
      if (/^rect\(([01]px,? ?){4}\)$/.test(this.style.clip)) return true;
      if (/^(inset\((50|100)%|circle\(0)/.test(this.style.clipPath)) return true;
      if (this.#isOutOfReach()) return true;
    }
    const clipper = this.clipper;
    return (
      !!clipper &&
      !/auto|scroll/.test(clipper.overflow) &&
      this.rect.height > 0 &&
      !overlaps(this.rect, clipper.rect)
    );
  }

  #hasEscapingChild() {
    return [...this.element.children].some((child) => getComputedStyle(child).position === "fixed");
  }

  #isOutOfReach() {
    const { rect } = this;
    if (!rect.width || !rect.height) return false;
    if (this.position === "fixed") return !overlaps(rect, viewport());
    const scroller = this.clipper?.element;
    const left = rect.right + scrollX + (scroller?.scrollLeft ?? 0);
    const top = rect.bottom + scrollY + (scroller?.scrollTop ?? 0);
    return (left <= 0 && this.style.direction === "ltr") || top <= 0;
  }

  /** Whether the element's own text can be read. */
  get showsText() {
    if (this.#showsText === undefined) {
      const { style } = this;
      const color = style.color;
      this.#showsText =
        style.visibility === "visible" &&
        Number.parseFloat(style.fontSize) > 1 &&
        (this.inline || Number.parseFloat(style.textIndent) > -999) &&
        !(/^rgba\(.*, 0\)$/.test(color) && !style.backgroundClip.includes("text")) &&
        !this.#blendsIn(color);
    }
    return this.#showsText;
  }

  /** @returns {Place | null} The nearest that has a background colour. */
  get backdrop() {
    if (this.#backdrop === undefined) {
      this.background = this.style.backgroundColor;
      this.#backdrop = this.background === "rgba(0, 0, 0, 0)" ? (this.parent?.backdrop ?? null) : this;
    }
    return this.#backdrop;
  }

  /** @param {string} color */
  #blendsIn(color) {
    const backdrop = this.backdrop;
    if (color !== (backdrop?.background ?? "rgb(255, 255, 255)")) return false;
    if (this.style.textShadow !== "none" || this.element instanceof SVGElement) return false;
    if (!backdrop && (window !== top || this.style.colorScheme.includes("dark"))) return false;
    // A picture may lie between the text and that colour.
    for (let at = /** @type {Place | null} */ (this); at; at = at === backdrop ? null : at.parent) {
      if (at.style.backgroundImage !== "none" || at.style.position !== "static") return false;
      const pictures = at.element.querySelectorAll(":scope > :is(img, picture, video, canvas, svg)");
      if ([...pictures].some((picture) => overlaps(picture.getBoundingClientRect(), this.rect))) return false;
    }
    return true;
  }
}

/** @param {Element} element */
function isFadingIn(element) {
  return element.getAnimations().some((animation) => {
    const frames = /** @type {KeyframeEffect} */ (animation.effect).getKeyframes();
    return animation.playState === "running" && Number(frames.at(-1)?.opacity) > 0;
  });
}

/**
 * @param {Element | null} element
 * @returns {Place | null}
 */
export function placeOf(element) {
  return element && new Place(element, placeOf(parentOf(element)));
}

/** @param {Element} element Whether a person could see it, after scrolling. */
export function isVisible(element) {
  let place = placeOf(element);
  if (place?.display !== "contents" && !element.checkVisibility({ visibilityProperty: true })) return false;
  for (; place; place = place.parent) if (place.isConcealed) return false;
  return true;
}

/**
 * @param {Element} root
 * @param {Visitor} visitor
 */
export function traverse(root, visitor) {
  /**
   * @param {Element} element
   * @param {Place | null} parent
   */
  function visit(element, parent) {
    const tag = element.localName;
    if (NEVER_DRAWN.has(tag)) return;
    const place = new Place(element, parent);
    if (place.display === "none" || !place.display) return;
    if (place.isConcealed) return visitor.unseen?.(place);
    if (!visitor.enter(place)) return;
    if (!NO_CHILDREN_DRAWN.has(tag) && (place.inline || place.style.contentVisibility !== "hidden")) {
      const folded = element instanceof HTMLDetailsElement && !element.open;
      for (const child of childrenOf(element)) {
        if (folded && child.nodeName !== "SUMMARY") continue;
        if (child instanceof Element) visit(child, place);
        else if (child instanceof Text && (!/\S/.test(child.data) || place.showsText))
          visitor.text(child, place);
      }
    }
    visitor.leave?.(place);
  }
  visit(root, placeOf(parentOf(root)));
}
