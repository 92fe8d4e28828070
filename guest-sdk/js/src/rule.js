// What `rule` makes of an author's function.

/** @import * as api from "../index.js" */
import { CHECKS } from "./checks.js";
import { params } from "./host.js";
import { fitted } from "./verdict.js";

/** @type {typeof api.rule} */
export const rule = (judge, { skip = [], checkParams } = {}) => {
  const names = /** @type {api.Check[]} */ (Object.keys(CHECKS));
  if (!Array.isArray(skip) || !skip.every((name) => names.includes(name))) {
    throw new TypeError(`skip must be a list of any of ${names.join(", ")}`);
  }
  const [deletion, paused, generation] = names.map((name) => (skip.includes(name) ? undefined : CHECKS[name]));
  return {
    evaluate: (object) => fitted(deletion?.(object) ?? paused?.(object) ?? generation?.(object) ?? judge(object)),
    checkParams: () => checkParams?.(params()),
  };
};
