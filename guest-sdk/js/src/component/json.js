// JSON in which an integer keeps all its digits.

const LONG_NUMBER = /\d{16}/;

/** @type {(key: string, value: unknown, context?: { source: string }) => unknown} */
function exactly(_, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
  return isRounded && context && /^-?\d+$/.test(context.source) ? BigInt(context.source) : value;
}

/** @param {string} text */
export const parse = (text) => JSON.parse(text, LONG_NUMBER.test(text) ? exactly : undefined);
