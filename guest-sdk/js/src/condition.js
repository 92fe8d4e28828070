// Kubernetes conditions, with the generation that each was written for.

/** @import * as api from "../index.js" */
import { integer, isMapping, list, stringify, text, time } from "./values.js";

/** @type {(observed?: api.Integer, generation?: api.Integer) => boolean} */
export const isBehind = (observed, generation) =>
  observed !== undefined && generation !== undefined && observed < generation;

/** @implements {api.Condition} */
class Condition {
  /**
   * @param {api.Fields} raw
   * @param {api.Integer} [objectGeneration]
   */
  constructor(raw, objectGeneration) {
    this.raw = raw;
    this.type = text(raw.type);
    this.status = truth(raw.status);
    this.reason = text(raw.reason);
    this.message = text(raw.message);
    this.observedGeneration = integer(raw.observedGeneration);
    this.objectGeneration = objectGeneration;
    this.isStale = isBehind(this.observedGeneration, objectGeneration);
    this.isTrue = this.status === "True" && !this.isStale;
    this.isFalse = this.status === "False" && !this.isStale;
  }

  get since() {
    return time(this.raw.lastTransitionTime);
  }

  ofAnyGeneration() {
    return new Condition(this.raw);
  }
}

/** @param {unknown} status */
function truth(status) {
  if (status === "True" || status === "False") return status;
  const word = typeof status === "boolean" ? `${status}` : text(status);
  const lowerCase = word.toLowerCase();
  return lowerCase === "true" ? "True" : lowerCase === "false" ? "False" : word;
}

/**
 * The later of two entries. Ties are settled by content, so that their order plays no part.
 * @type {(one: Condition, other: Condition) => Condition}
 */
function newer(one, other) {
  const [first, second] = [one, other].map(({ observedGeneration, since, status, raw }) => [
    observedGeneration ?? -Infinity,
    since?.getTime() ?? -Infinity,
    status !== "True",
    stringify(raw),
  ]);
  const deciding = first.findIndex((part, index) => part !== second[index]);
  return second[deciding] > first[deciding] ? other : one;
}

/**
 * A `within` that is given but undefined is a part that is missing, and must not fall back to the status.
 * @type {(object: api.KubeObject<unknown, unknown>, within: unknown[]) => unknown[]}
 */
function entries(object, within) {
  const part = within.length > 0 ? within[0] : object.status;
  return isMapping(part) ? list(part.conditions) : [];
}

/** @type {typeof api.conditions} */
export const conditions = (object, ...within) =>
  entries(object, within)
    .filter(isMapping)
    .map((entry) => new Condition(entry, integer(object.metadata?.generation)));

/** @type {typeof api.condition} */
export const condition = (object, type, ...within) => {
  let newest;
  for (const entry of entries(object, within)) {
    if (!isMapping(entry) || entry.type !== type) continue;
    const found = new Condition(entry, integer(object.metadata?.generation));
    newest = newest ? newer(newest, found) : found;
  }
  return newest;
};
