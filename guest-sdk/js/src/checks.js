// The three checks that come before a rule's own function.

/** @import * as api from "../index.js" */
import { isBehind } from "./condition.js";
import { integer, list, text } from "./values.js";
import { stale, suspended, terminating } from "./verdict.js";

/** @type {Record<api.Check, (object: api.Fields) => api.Verdict | undefined>} */
export const CHECKS = {
  deletion({ metadata }) {
    if ((metadata?.deletionTimestamp ?? "") === "") return undefined;
    const finalizers = list(metadata.finalizers).map(text);
    const waiting = finalizers.length > 0 ? `; waiting for finalizers: ${finalizers.join(", ")}` : "";
    return terminating({ reason: "Deleting", message: `being deleted${waiting}` });
  },

  paused({ spec }) {
    if (spec?.paused === true) return suspended({ reason: "Paused", message: "spec.paused is true" });
    if (spec?.suspend === true) return suspended({ reason: "Suspended", message: "spec.suspend is true" });
    return undefined;
  },

  generation({ metadata, status }) {
    const observed = integer(status?.observedGeneration);
    const generation = integer(metadata?.generation);
    return isBehind(observed, generation) ? stale(observed, generation) : undefined;
  },
};
