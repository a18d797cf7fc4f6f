/** Text that changes while a thing stays what it is: clocks, counters, states and messages. */

const UNIT = "(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)";
const MAYBE_CLOCK = /\d:\d\d|\d\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?)\b|just now/i;
// "10:30" is left out: it is as likely to be the time of a flight.
const CLOCK = new RegExp(
  [
    String.raw`\b\d+:\d\d:\d\d(?:[.,]\d+)?(?:\s?[ap]m)?|\b0\d?:\d\d\b(?=\s(?:left|remaining))|\b0{1,2}:\d\d\b`,
    String.raw`\b(?:\d+\s?${UNIT}\s)+(?:ago|left|remaining)\b`,
    String.raw`\b(?:\d+\s?[hm]\s)*\d+(?:\.\d+)?\s(?:ms|s|secs?|seconds?)\b|\b(?:\d+[hm]\s)*\d{1,3}(?:\.\d+)?s\b`,
    String.raw`\bjust now\b`,
  ].join("|"),
  "gi",
);
const COUNTER = new RegExp(
  [
    String.raw`\(\d{1,3}\+?\)|\d[\d.]*\s?%`,
    String.raw`(?<![\p{L}#]\s?)\b\d[\d,.]*k?\s(?:\p{Ll}{3,}s|new|left|unread|selected|more)\b`,
    String.raw`\b\d[\d,.]*k?\s(?:time|item|like|vote|click|view|comment|message|result|character)s?\b`,
    String.raw`(?<=\b(?:count|counter|clicks|clicked|total|score|qty|quantity|likes|votes|stock|ticks?):?\s)\p{Sc}?\d[\d,.]*`,
  ].join("|"),
  "giu",
);
const STATE_WORDS = new Set(
  `active approved available away busy cancelled closed complete completed disabled done draft enabled error
  failed idle inactive loading new no off offline ok on online open paid paused pending queued read ready
  rejected running saved saving sent shipped stopped unpaid unread unsaved waiting yes`.split(/\s+/),
);
const MESSAGE = `output, [role=status], [role=alert], [role=timer], [role=tooltip], .error, .invalid-feedback,
  .help-block, [class*=error-m i], [class*=errorm i], [class*=error-t i], [class$=-error]`;

/** @param {string} text Whether it may well change by itself. */
export function mayTick(text) {
  return text.length < 60 && MAYBE_CLOCK.test(text);
}

/** @param {string} text Whether it is a running clock and nothing else. */
export function isOnlyClock(text) {
  return text.length < 40 && /\d|now/.test(text) && !/\S/.test(text.replace(CLOCK, ""));
}

/** @param {string} text Gives it with a `#` for each clock and counter. */
export function gistOf(text) {
  return /\d|now/.test(text) ? text.replace(CLOCK, "#").replace(COUNTER, "#") : text;
}

/** @param {string} text */
export function isStateWord(text) {
  return text.length < 14 && STATE_WORDS.has(text.toLowerCase().replace(/[.…!]+$/, ""));
}

/**
 * A validation message or a live read-out. A whole row or field may be marked as an error too, and is none.
 * @param {Element} element
 */
export function isMessage(element) {
  return (
    (element.localName === "output" || (element.hasAttributes() && element.localName !== "td")) &&
    element.matches(MESSAGE) &&
    !element.querySelector("a, button, input, select, textarea")
  );
}
