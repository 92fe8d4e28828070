// Finds the author's file and line for a place in the bundle, by its source map.

/** @typedef {{ sources: string[], mappings: string }} SourceMap */
/** @typedef {{ column: number, source: number, line: number }} Segment */

const BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * The signed numbers of one segment. Each has five bits to a digit, lowest first, and its sign in the lowest bit.
 * @param {string} segment
 */
function numbers(segment) {
  const found = [];
  let [value, shift] = [0, 0];
  for (const character of segment) {
    const digit = BASE_64.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit < 32) {
      found.push(value & 1 ? -(value >>> 1) : value >>> 1);
      [value, shift] = [0, 0];
    }
  }
  return found;
}

/**
 * For each line of the bundle, where the author's own lines begin in it.
 * @type {(mappings: string, isOwn: boolean[]) => (Segment[] | undefined)[]}
 */
function ownSegments(mappings, isOwn) {
  let [source, line] = [0, 0];
  return mappings.split(";").map((encoded) => {
    /** @type {Segment[]} */
    const segments = [];
    let column = 0;
    for (const [columns, sources, lines] of encoded.split(",").map(numbers)) {
      column += columns ?? 0;
      source += sources ?? 0;
      line += lines ?? 0;
      const isNewLine = lines !== undefined && segments.at(-1)?.line !== line;
      if (isNewLine && isOwn[source]) segments.push({ column, source, line });
    }
    return segments.length > 0 ? segments : undefined;
  });
}

/**
 * Gives a function from a stack trace to the innermost `file:line` of the author's own.
 * @type {(map: SourceMap) => (stack: string) => string | undefined}
 */
export function placeFinder({ sources, mappings }) {
  // The entry point is bundled last.
  const sdk = sources[sources.length - 1].replace(/component\/main\.js$/, "");
  const isOwn = sources.map((file) => !file.startsWith(sdk) && !file.includes("node_modules/"));
  const lines = ownSegments(mappings, isOwn);
  return (stack) => {
    for (const [, line, column] of stack.matchAll(/bundle\.js:(\d+):(\d+)/g)) {
      const segments = lines[Number(line) - 1];
      const found = segments?.findLast((segment) => segment.column < Number(column)) ?? segments?.[0];
      if (found) return `${decodeURI(sources[found.source])}:${found.line + 1}`;
    }
    return undefined;
  };
}
