// What a rule answers.

/** @import * as api from "../index.js" */
import { text } from "./values.js";

/** @type {api.Status[]} */
const STATUSES = ["healthy", "progressing", "suspended", "degraded", "failed", "terminating", "unknown"];

export const [healthy, progressing, suspended, degraded, failed, terminating, unknown] = STATUSES.map(
  (status) => /** @type {typeof api.healthy} */ (details = {}) => verdict(status, details),
);

/** @type {(status: api.Status, details: api.Details) => api.Verdict} */
function verdict(status, details) {
  // A condition here would lend its words, but not its staleness.
  if (typeof details !== "object" || "isStale" in details) {
    throw new TypeError(`write ${status}({ because: condition }) or ${status}({ reason, message })`);
  }
  const { because, serving = false, tolerable = false, finished = false, recheckAfter, causes = [] } = details;
  let { reason = "", message = "" } = details;
  if (because?.isStale) {
    return { ...stale(because.observedGeneration, because.objectGeneration), serving, recheckAfter, causes };
  }
  if (because) {
    const isTrue = because.status === "True";
    reason ||= because.reason || (isTrue ? because.type : `Not${because.type}`);
    message ||= because.message || (isTrue ? "" : `${because.type} is ${because.status || "not set"}`);
  }
  return { status, reason, message, serving, tolerable, finished, recheckAfter, causes };
}

/** @type {(observed?: api.Integer, generation?: api.Integer) => api.Verdict} */
export const stale = (observed, generation) =>
  progressing({
    reason: "GenerationNotObserved",
    message: `waiting for the controller to see generation ${generation}; the status is for ${observed}`,
  });

/** @type {typeof api.cause} */
export const cause = ({ apiVersion, kind, metadata }, message) => ({
  apiVersion: text(apiVersion),
  kind: text(kind),
  name: text(metadata?.name),
  message: text(message),
});

/**
 * Objects hold text of any length, the host refuses too much, and a value of the wrong type would trap.
 * @type {(answer: api.Verdict) => api.Verdict}
 */
export function fitted(answer) {
  if (!STATUSES.includes(answer?.status)) {
    const what = answer instanceof Promise ? "a promise, but cannot be async" : "no verdict";
    throw new TypeError(`the rule returned ${what}; return a verdict, such as healthy()`);
  }
  const seconds = Number(answer.recheckAfter ?? NaN);
  return {
    status: answer.status,
    reason: clipped(answer.reason, 256),
    message: clipped(answer.message, 4096),
    serving: Boolean(answer.serving),
    tolerable: Boolean(answer.tolerable),
    finished: Boolean(answer.finished),
    recheckAfter: Number.isNaN(seconds) ? undefined : Math.ceil(Math.min(Math.max(seconds, 0), 2 ** 32 - 1)),
    causes: answer.causes?.length ? answer.causes.slice(0, 32).map(fittedCause) : [],
  };
}

/** @type {(cause: api.Cause) => api.Cause} */
const fittedCause = ({ apiVersion, kind, name, message }) => ({
  apiVersion: clipped(apiVersion, 256),
  kind: clipped(kind, 256),
  name: clipped(name, 256),
  message: clipped(message, 1024),
});

/**
 * Valid Unicode of at most so many bytes as UTF-8.
 * @type {(value: unknown, limit: number) => string}
 */
export function clipped(value, limit) {
  const whole = `${value ?? ""}`.toWellFormed();
  if (whole.length * 3 <= limit) return whole;
  let [bytes, kept] = [0, 0];
  for (const character of whole) {
    bytes += character.length === 2 ? 4 : character < "\x80" ? 1 : character < "\u0800" ? 2 : 3;
    if (bytes > limit) return `${whole.slice(0, kept)}…`;
    if (bytes <= limit - 3) kept += character.length;
  }
  return whole;
}
