export { condition, conditions } from "./src/condition.js";
export { log, lookup, now, params, reportsStatus } from "./src/host.js";
export { rule } from "./src/rule.js";
export { integer, time } from "./src/values.js";
export { cause, degraded, failed, healthy, progressing, suspended, terminating, unknown } from "./src/verdict.js";
