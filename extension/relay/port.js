/** The native port to the host: connects, joins chunked messages, and comes back with back-off. */

const HOST_NAME = "com.hailbrowser.host";
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 10_000;

export class HostPort {
  /** @type {chrome.runtime.Port | null} */
  #port = null;
  #delay = FIRST_DELAY_MS;
  /** @type {number | undefined} */
  #retry;
  #listener;

  /**
   * @param {{opened(send: (message: object) => void): void,
   *          received(message: any, send: (message: object) => void): void,
   *          closed(reason: string): void}} listener
   */
  constructor(listener) {
    this.#listener = listener;
  }

  connect() {
    if (this.#port) return;
    clearTimeout(this.#retry);
    const port = chrome.runtime.connectNative(HOST_NAME);
    this.#port = port;
    // Bound to this port, so that an answer meant for a dead host never reaches the next one.
    /** @param {object} message */
    const send = (message) => {
      if (this.#port === port) port.postMessage(message);
    };
    let partial = "";
    port.onMessage.addListener((message) => {
      if (!("chunk" in message)) return this.#listener.received(message, send);
      partial += message.chunk;
      if (message.more) return;
      const whole = JSON.parse(partial);
      partial = "";
      this.#listener.received(whole, send);
    });
    port.onDisconnect.addListener(() => {
      this.#port = null;
      this.#listener.closed(chrome.runtime.lastError?.message ?? "Native host has exited.");
      this.#retry = setTimeout(() => this.connect(), this.#delay);
      this.#delay = Math.min(this.#delay * 2, LONGEST_DELAY_MS);
    });
    this.#listener.opened(send);
  }

  /** The host answered, so the next failure is retried at once. */
  resetBackOff() {
    this.#delay = FIRST_DELAY_MS;
  }

  /** @param {object} message */
  send(message) {
    this.#port?.postMessage(message);
  }
}
