/** Puts files into a file input. Their bytes come from the host, as Chrome lets an extension name no path. */

import { noteDispatch } from "./activity.js";
import { begin } from "./changes.js";
import { isDisabled } from "./describe.js";
import { Lease, Refusal } from "./runtime.js";
import { resolve } from "./target.js";

/** @type {HTMLInputElement | null} It may be in no document: many buttons make one only to click it. */
let input = null;
/** @type {Blob[][]} The parts of each file. */
let parts = [];

/** @param {Element} element */
export function adopt(element) {
  forget();
  if (!(element instanceof HTMLInputElement) || element.type !== "file") return null;
  input = element;
  return { multiple: input.multiple, accept: input.accept, isFolder: input.webkitdirectory };
}

/** @param {import("./target.js").Target} target Null if it is no file input, and must be clicked. */
export function find(target) {
  const element = resolve(target);
  if (isDisabled(element)) throw new Refusal("disabled");
  return adopt((element instanceof HTMLLabelElement && element.control) || element);
}

/**
 * @param {number} file
 * @param {string} base64
 */
export function receive(file, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  parts[file] ??= [];
  parts[file].push(new Blob([bytes]));
}

/**
 * @param {{name: string, type: string, lastModified: number}[]} files
 * @param {import("./target.js").Target | null} target The input itself, which must still be what it was.
 */
export function give(files, target) {
  const lease = new Lease();
  if (target) resolve(target);
  if (!input) throw new Refusal("removed");
  if (input.disabled) throw new Refusal("disabled");
  const transfer = new DataTransfer();
  for (const [at, { name, ...details }] of files.entries())
    transfer.items.add(new File(parts[at] ?? [], name, details));
  const late = begin();
  lease.require();
  noteDispatch();
  input.files = transfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  forget();
  return late;
}

export function forget() {
  [input, parts] = [null, []];
}
