/** Health rules for Kubernetes objects. A rule is one function from an object to a verdict. */

/** An integer that a number cannot hold exactly, one beyond 2^53, is a bigint. */
export type Integer = number | bigint;

/** Fields that the rule has no type for. */
export type Fields = Record<string, any>; // eslint-disable-line @typescript-eslint/no-explicit-any

export interface Metadata extends Fields {
  name?: string;
  namespace?: string;
  uid?: string;
  generation?: Integer;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** A Kubernetes object as plain JSON. Nothing checks it against `Spec` and `State`. */
export interface KubeObject<Spec = Fields, State = Fields> extends Fields {
  apiVersion?: string;
  kind?: string;
  metadata?: Metadata;
  spec?: Spec | null;
  status?: State | null;
}

/** The value, if it is an integer or a string of one. */
export function integer(value: unknown): Integer | undefined;

/** The value in whole seconds, if it is an RFC 3339 time. */
export function time(value: unknown): Date | undefined;

/**
 * One entry of a list of conditions.
 *
 * One whose `observedGeneration` is below the object's generation is *stale*: it is neither true nor false, and a
 * verdict given `because` of it is `progressing`.
 */
export interface Condition {
  readonly type: string;
  /** `True` or `False`, however the object spells it; any other word as it stands. */
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration: Integer | undefined;
  /** The generation of the object that holds it. */
  readonly objectGeneration: Integer | undefined;
  /** Whether the status is `True`, and the condition is not stale. */
  readonly isTrue: boolean;
  /** Whether the status is `False`, and the condition is not stale. */
  readonly isFalse: boolean;
  readonly isStale: boolean;
  /** `lastTransitionTime`. */
  readonly since: Date | undefined;
  /** The whole entry, for other fields such as `severity`. */
  readonly raw: Fields;
  /** The same condition, never stale: for a controller that does not rewrite it with each generation. */
  ofAnyGeneration(): Condition;
}

/** All of `status.conditions`; or the `conditions` within a part, such as one parent's of a route. */
export function conditions(object: KubeObject<unknown, unknown>, within?: unknown): Condition[];

/** The one of {@link conditions} that has this type. Of several the newest counts, wherever it stands. */
export function condition(object: KubeObject<unknown, unknown>, type: string, within?: unknown): Condition | undefined;

export type Status = "healthy" | "progressing" | "suspended" | "degraded" | "failed" | "terminating" | "unknown";

/** Another object that explains a verdict, such as a Deployment's crashing Pod. */
export interface Cause {
  apiVersion: string;
  kind: string;
  name: string;
  message: string;
}

/** A cause that was looked up. */
export function cause(object: KubeObject<unknown, unknown>, message: string | null | undefined): Cause;

/** A status with its explanation. A message past 4 KiB is cut short on its way to the host, as are causes past 32. */
export interface Verdict {
  status: Status;
  /** One CamelCase word for programs. */
  reason: string;
  /** One sentence for people: counts, names and the cause. */
  message: string;
  /** Serves its users although not healthy. */
  serving: boolean;
  /** Should not hold up a deploy although not healthy. */
  tolerable: boolean;
  /** Has run to its end, so the verdict stands even if the object is then deleted. */
  finished: boolean;
  /** Seconds after which the verdict may change with no change to any object. */
  recheckAfter: number | undefined;
  causes: Cause[];
}

export interface Details extends Partial<Omit<Verdict, "status">> {
  /**
   * Gives the reason and the message unless you do. If it is stale, the verdict is `progressing` and says so, and is
   * neither tolerable nor finished.
   */
  because?: Condition;
}

/** Doing what its spec asks, or finished successfully. */
export function healthy(details?: Details): Verdict;
/** On its way; waiting is the right thing to do. */
export function progressing(details?: Details): Verdict;
/** Paused until a person acts. A pause that ends by itself is `progressing`. */
export function suspended(details?: Details): Verdict;
/** Not working, but may recover by itself. */
export function degraded(details?: Details): Verdict;
/** Will not recover without a change. Ends a wait, so say it only when no retry can help. */
export function failed(details?: Details): Verdict;
/** Being deleted. */
export function terminating(details?: Details): Verdict;
/** The object does not say. */
export function unknown(details?: Details): Verdict;

export type Check = "deletion" | "paused" | "generation";

export interface Options {
  /** Which of the three checks not to make. */
  skip?: Check[];
  /** Is given the params once for each binding, and refuses them by throwing. */
  checkParams?: (params: Fields) => void;
}

/** A rule's function together with its checks. */
export interface Rule<Judged = KubeObject> {
  evaluate(object: Judged): Verdict;
  checkParams(): void;
}

/**
 * Makes the default export of `rule.js` or `rule.ts`. `judge` is not called for an object that is being deleted, is
 * paused, or has a stale status.
 */
export function rule<Judged extends KubeObject<unknown, unknown> = KubeObject>(
  judge: (object: Judged) => Verdict,
  options?: Options,
): Rule<Judged>;

/** The parameters that the user bound to this rule, over the defaults of the manifest. */
export function params<Params = Fields>(): Params;

/** The time of the evaluation. In the sandbox `new Date()` gives the same; in a test only this does. */
export function now(): Date;

/** Whether the object's kind has a status subresource or a `status` in its schema; undefined if the host cannot tell. */
export function reportsStatus(): boolean | undefined;

/** Writes a line for the rule's author, which users see only on request. So does `console.log`. */
export function log(...values: unknown[]): void;

/** By name, by a label selector as kubectl writes it, or by the uid of the owner. */
export type Selection = { named: string } | { labelled: string } | { ownedBy: string };

/**
 * Related objects, sorted by name. Undefined says that the host cannot see that kind, which is not the same as there
 * being no such object. The manifest must declare the kind under `lookups`.
 */
export function lookup<Found = KubeObject>(apiVersion: string, kind: string, which: Selection): Found[] | undefined;
