/** Runs a rule in node, for its test runner. There is no fuel, and the manifest's `reads` and `lookups` do not apply. */

import type { Fields, KubeObject, Rule, Verdict } from "./index.js";

/** All that the host would tell a rule beside its object. */
export interface Case {
  params?: Fields;
  /** By default 2026-01-01T00:00:00Z. */
  now?: Date | string;
  /** What lookups can find. A kind with no object here cannot be seen. */
  related?: KubeObject[];
  reportsStatus?: boolean;
}

/** Runs the rule, its checks included, and lets what it throws through. */
export function judge<Judged>(rule: Rule<Judged>, object: Judged, given?: Case): Verdict;
