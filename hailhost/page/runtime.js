/** Runs the host's calls, and lets them check that they are still wanted. */

/** How long the host's word holds before the page must ask again. Nothing lands later than this after a cancel. */
const LEASE_MS = 25;

/** @typedef {{sentAt: number, askUrl: string}} Ticket */

/** @type {Ticket} */
let ticket = { sentAt: 0, askUrl: "" };
/** @type {(() => void)[]} */
const disposers = [];

/** Sent along with every answer. `late`: the page changed after the last action's report. */
export const flags = { late: false, calledAt: 0 };

/** An expected failure. `kind` tells the host which error to raise. */
export class Refusal extends Error {
  /**
   * @param {string} kind
   * @param {Record<string, unknown>} [details]
   */
  constructor(kind, details = {}) {
    super(kind);
    this.refusal = { kind, ...details };
  }
}

/** A call's right to touch the page. Make it before the call's first `await`. */
export class Lease {
  #until = ticket.sentAt + LEASE_MS;
  #askUrl = ticket.askUrl;
  #revoked = false;

  /** Right only when the host checks for a cancel after this answer and before its input. */
  extend() {
    this.#until = Date.now() + LEASE_MS;
  }

  /** The question is synchronous, so that an event can wait for the answer. */
  holds() {
    if (this.#revoked || Date.now() <= this.#until) return !this.#revoked;
    this.extend();
    try {
      const request = new XMLHttpRequest();
      request.open("GET", this.#askUrl, false);
      request.send();
      this.#revoked = request.responseText !== "go";
    } catch {
      this.#revoked = true;
    }
    return !this.#revoked;
  }

  require() {
    if (!this.holds()) throw new Refusal("late");
  }
}

/**
 * @param {(...args: any[]) => unknown} call
 * @param {unknown[]} args
 * @param {Ticket} given
 */
export async function run(call, args, given) {
  ticket = given;
  flags.calledAt = Date.now();
  try {
    return serialize({ value: await call(...args), late: flags.late });
  } catch (error) {
    if (error instanceof Refusal) return serialize({ refusal: error.refusal, late: flags.late });
    throw error;
  }
}

/** @param {unknown} answer */
function serialize(answer) {
  const json = JSON.stringify(answer);
  if (!/\\ud[89a-f]/.test(json)) return json;
  return JSON.stringify(answer, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

/** @param {() => void} disposer */
export function onDispose(disposer) {
  disposers.push(disposer);
}

export function dispose() {
  for (const disposer of disposers.splice(0)) disposer();
}

const channel = new MessageChannel();
/** @type {(() => void)[]} */
const hops = [];
channel.port1.onmessage = () => hops.shift()?.();

/** @returns {Promise<void>} Resolves in a new task, after those already queued. */
export function hop() {
  return new Promise((resolve) => {
    hops.push(resolve);
    channel.port2.postMessage(0);
  });
}

/**
 * @param {number} [patienceMs] Chrome gives no frames to a cross-site frame that is off screen.
 * @returns {Promise<void>}
 */
export function nextFrame(patienceMs = 100) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, patienceMs);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

/** A background tab drops input until its document has painted. */
export const painted = (async () => {
  const patienceMs = window === top ? 2000 : 100;
  await nextFrame(patienceMs);
  await nextFrame(patienceMs);
})();
