// Forgiving readings of JSON values: one of another type than asked for is absent.

/** @import * as api from "../index.js" */

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ](?!24)(\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** @type {(value: unknown) => string} */
export const text = (value) => (typeof value === "string" ? value : "");

/** @type {(value: unknown) => unknown[]} */
export const list = (value) => (Array.isArray(value) ? value : []);

/** @type {(value: unknown) => value is api.Fields} */
export const isMapping = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {typeof api.integer} */
export const integer = (value) => {
  if (typeof value === "number") return Number.isInteger(value) ? value : undefined;
  if (typeof value === "bigint") return value;
  if (typeof value !== "string" || !/^-?\d{1,19}$/.test(value)) return undefined;
  return Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(value);
};

/** @type {typeof api.time} */
export const time = (value) => {
  const parts = RFC_3339.exec(text(value).toUpperCase());
  // Date takes a day that its month does not have for one of the next.
  const isDay = parts && new Date(`${parts[1]}T00:00:00Z`).getUTCDate() === Number(`${parts[1]}`.slice(8));
  const milliseconds = parts && isDay ? Date.parse(`${parts[1]}T${parts[2]}${parts[3]}`) : NaN;
  return Number.isNaN(milliseconds) ? undefined : new Date(milliseconds);
};

/** @type {(value: unknown) => string} JSON, in which a bigint is a string. */
export const stringify = (value) => JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}` : part));
