// All that a rule can learn beyond its object.

/** @import * as api from "../index.js" */

/**
 * kubehale itself in a component, and a test's case outside one.
 * @typedef {object} Host
 * @property {() => unknown} params
 * @property {() => Date} now
 * @property {() => boolean | undefined} reportsStatus
 * @property {(apiVersion: string, kind: string, by: string, value: string) => unknown[] | undefined} lookup
 */

/** @type {Host | undefined} */
let current;

/** @param {Host | undefined} answering */
export function setHost(answering) {
  current = answering;
}

function host() {
  if (current) return current;
  throw new Error("no object is being judged; call this in the rule's function, and test that with judge()");
}

export const params = /** @type {typeof api.params} */ (() => host().params());

/** @type {typeof api.now} */
export const now = () => host().now();

/** @type {typeof api.reportsStatus} */
export const reportsStatus = () => host().reportsStatus();

/** @type {typeof api.log} */
export const log = (...values) => console.log(...values);

export const lookup = /** @type {typeof api.lookup} */ (
  (apiVersion, kind, which) => {
    const [[by, value] = [""], ...more] = Object.entries(which ?? {});
    const isKnown = more.length === 0 && ["named", "labelled", "ownedBy"].includes(by);
    if (!isKnown || typeof value !== "string" || typeof apiVersion !== "string" || typeof kind !== "string") {
      throw new TypeError("lookup takes an apiVersion, a kind, and one of named, labelled and ownedBy, each a string");
    }
    return host().lookup(apiVersion, kind, by, value);
  }
);
