// QuickJS has no console. This one writes to the log.

import { stringify } from "../values.js";

/** @type {((line: string) => void) | undefined} There is no log yet while the rule's modules load. */
let writeLine;

/** @param {(line: string) => void} write */
export function connectConsole(write) {
  writeLine = write;
}

/** @param {unknown} value */
export function show(value) {
  try {
    return typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value);
  } catch {
    return "[a value that cannot be shown]";
  }
}

/** @param {unknown[]} values */
function print(...values) {
  for (const line of values.map(show).join(" ").toWellFormed().split("\n")) writeLine?.(line);
}

globalThis.console = { debug: print, error: print, info: print, log: print, trace: print, warn: print };
