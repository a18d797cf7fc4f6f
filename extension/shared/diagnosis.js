/** Turns Chrome's last word on the port into the link of `hailhost doctor` that is broken, and its fix. */

/** @typedef {{problem: string, fix: string}} Diagnosis */

/** @type {[RegExp, Diagnosis][]} */
const CHROME_REASONS = [
  [
    /host not found/i,
    {
      problem: "The host is not registered with this browser.",
      fix:
        "Run `hailhost install`, with `--user-data-dir` if this browser runs on a folder of its own. " +
        "A Snap or Flatpak browser cannot start the host. `hailhost doctor` tells which it is.",
    },
  ],
  [
    /host is forbidden/i,
    {
      problem: "The host's manifest does not allow this extension.",
      fix: "Run `hailhost install`, then load the extension from the folder that it prints.",
    },
  ],
  [
    /system administrator/i,
    {
      problem: "A browser policy forbids the host.",
      fix: "Ask your administrator to add com.hailbrowser.host to NativeMessagingAllowlist.",
    },
  ],
  [
    /failed to start|host has exited/i,
    {
      problem: "The launcher does not start the host, or the host has ended.",
      fix: "Run `hailhost doctor` to see why. `hailhost install` writes the launcher anew.",
    },
  ],
  [
    /error when communicating/i,
    {
      problem: "The launcher wrote something that is not a message, or ended in the middle of one.",
      fix: "Run `hailhost doctor` to see what. `hailhost install` writes the launcher anew.",
    },
  ],
];

/**
 * Both texts are empty while connected.
 * @param {import("./host.js").Status} status
 * @returns {Diagnosis}
 */
export function diagnose({ connected, reason }) {
  if (connected) return { problem: "", fix: "" };
  if (!reason) {
    return { problem: "The host has not answered yet.", fix: "If this lasts, run `hailhost doctor`." };
  }
  const known = CHROME_REASONS.find(([pattern]) => pattern.test(reason));
  // Anything else is the host's own refusal, which says what to do.
  return known?.[1] ?? { problem: reason, fix: "`hailhost doctor` checks every link." };
}
