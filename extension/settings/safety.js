/** Settings → Safety. */

import { box, listField, note, section, switchField } from "./fields.js";

/**
 * The pair of lists that Safety and each workbench have.
 * @param {{allow: string[], deny: string[]}} lists
 */
export function hostLists({ allow, deny }) {
  return {
    allow: listField("Allowed sites", allow, { hint: "Leave empty to allow every site that is not denied." }),
    deny: listField("Denied sites", deny, {
      hint: "A denied site stays denied, even if it is also allowed.",
    }),
  };
}

/** @param {{javascript: boolean, allow: string[], deny: string[], uploadRoots: string[]}} safety */
export function safetySection(safety) {
  const fields = {
    javascript: switchField(
      "Let agents run JavaScript",
      safety.javascript,
      "A script can read a page's passwords and send requests to any site, denied ones included.",
    ),
    ...hostLists(safety),
    uploadRoots: listField("Upload folders", safety.uploadRoots, {
      hint: "One folder a line, such as ~/Documents/Invoices. Agents upload only from these and from HailBrowser's own files folder.",
    }),
  };
  return {
    element: section(
      "safety",
      "Safety",
      note("These limits bind every agent. Your own browsing is not limited."),
      fields.javascript.element,
      box("columns", fields.allow, fields.deny),
      note(
        "One host a line: example.com is that host alone, *.example.com adds all its subdomains (www too), and localhost:3000 is one port.",
      ),
      fields.uploadRoots.element,
    ),
    /** @param {import("./fields.js").Reading} reading */
    read: (reading) => ({ safety: reading.takeAll(["safety"], fields) }),
  };
}
