/** How the side panel and the Settings page reach the host: through the service worker's port. */

/** @typedef {{connected: boolean, reason: string}} Status `reason` is Chrome's last word on the port. */

/**
 * Calls one of the host's page methods. Rejects with the host's message.
 * @param {string} method
 * @param {Record<string, unknown>} [params]
 * @returns {Promise<any>}
 */
export async function ask(method, params = {}) {
  const reply = await chrome.runtime.sendMessage({ ask: method, params });
  if ("error" in reply) throw new Error(reply.error);
  return reply.result;
}

/**
 * @param {string} topic
 * @param {(data: any) => void} listener
 */
export function onPush(topic, listener) {
  chrome.runtime.onMessage.addListener((message, sender) => {
    // A service worker's messages carry a URL but no origin.
    if (sender.url?.startsWith(`${location.origin}/`) && message.push === topic) listener(message.data);
    return undefined;
  });
}

/**
 * Tells `listener` the connection's status now and at every change.
 * @param {(status: Status) => void} listener
 */
export function watchStatus(listener) {
  onPush("status", listener);
  chrome.runtime.sendMessage({ status: true }).then(listener);
}
