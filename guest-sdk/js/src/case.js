// The host's functions, answered from a test's case.

/** @import { Fields, KubeObject } from "../index.js" */
/** @import * as testing from "../testing.js" */
import { setHost } from "./host.js";
import { isMapping, list, text, time } from "./values.js";

/** One part of a label selector: a negation, a key, and an operator with its values. */
const REQUIREMENT = /(!?)\s*([\w./-]+)\s*(?:(in|notin)\s*\(([^)]*)\)|(!=|==?)\s*([\w.-]*))?/g;

/** @type {typeof testing.judge} */
export const judge = (rule, object, { params = {}, now = "2026-01-01T00:00:00Z", related = [], reportsStatus } = {}) => {
  const clock = time(now instanceof Date ? now.toISOString() : now);
  if (!clock) throw new TypeError(`now must be a time with a zone, such as 2026-01-01T00:00:00Z, not ${now}`);
  const namespaces = ["", text(/** @type {KubeObject} */ (object).metadata?.namespace)];
  setHost({
    params: () => params,
    now: () => new Date(clock),
    reportsStatus: () => reportsStatus,
    lookup(apiVersion, kind, by, value) {
      const ofKind = related.filter((other) => other.apiVersion === apiVersion && other.kind === kind);
      const near = ofKind.filter(({ metadata }) => namespaces.includes(text(metadata?.namespace)));
      const found = near.filter(({ metadata }) => isSelected(metadata ?? {}, by, value));
      return ofKind.length > 0 ? found.sort(byName) : undefined;
    },
  });
  try {
    rule.checkParams();
    return rule.evaluate(object);
  } finally {
    setHost(undefined);
  }
};

/** @type {(one: KubeObject, other: KubeObject) => number} */
const byName = (one, other) => (text(one.metadata?.name) < text(other.metadata?.name) ? -1 : 1);

/** @type {(metadata: Fields, by: string, value: string) => boolean} */
function isSelected({ name, ownerReferences, labels }, by, value) {
  if (by === "named") return name === value;
  if (by === "ownedBy") return list(ownerReferences).some((owner) => isMapping(owner) && owner.uid === value);
  const requirements = [...value.matchAll(REQUIREMENT)];
  return requirements.every(([, negation, key, setOperator, members, operator, single]) => {
    const allowed = (members ?? single)?.split(",").map((member) => member.trim());
    const holds = Object.hasOwn(labels ?? {}, key) && (allowed?.includes(labels[key]) ?? true);
    return holds !== ["!", "!=", "notin"].includes(setOperator ?? operator ?? negation);
  });
}
