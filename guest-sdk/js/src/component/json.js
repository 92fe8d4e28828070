// JSON in which an integer keeps all its digits.

const LARGEST = Number.MAX_SAFE_INTEGER;

/** @type {(key: string, value: unknown, context?: { source: string }) => unknown} */
function exactly(_, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
  return isRounded && context && /^-?\d+$/.test(context.source) ? BigInt(context.source) : value;
}

/**
 * In QuickJS this costs much less than a reviver, or a search of the text for long numbers.
 * @param {Record<string, unknown>} parent
 * @param {unknown} [except]
 */
function holdsLargeNumber(parent, except) {
  const values = Object.values(parent);
  for (let index = values.length; index-- > 0; ) {
    const value = values[index];
    if (typeof value === "string" || value === null || value === except) continue;
    if (typeof value === "number" ? value > LARGEST || value < -LARGEST : holdsLargeNumber(/** @type {{}} */ (value))) {
      return true;
    }
  }
  return false;
}

/** @param {string} text */
export function parse(text) {
  const value = JSON.parse(text);
  return holdsLargeNumber(value) ? JSON.parse(text, exactly) : value;
}

/**
 * Most of a small object is its metadata, where only the generation can be large.
 * @param {string} text
 */
export function parseObject(text) {
  const object = JSON.parse(text);
  const isRounded = object.metadata?.generation > LARGEST || holdsLargeNumber(object, object.metadata);
  return isRounded ? JSON.parse(text, exactly) : object;
}
