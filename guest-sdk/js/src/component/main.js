// The component's exports. `kubehale build` runs `start` once, and every evaluation begins from the state that leaves.

/** @import { SourceMap } from "./places.js" */
// First, so that the rule's modules find a console.
import { connectConsole, show } from "./console.js";
import host from "kubehale:rule/host@0.1.0";
import rule from "kubehale-rule";
import { setHost } from "../host.js";
import { clipped } from "../verdict.js";
import { parse, parseObject } from "./json.js";
import { placeFinder } from "./places.js";

/** @param {SourceMap} sourceMap */
export function start(sourceMap) {
  if (typeof rule?.evaluate !== "function") throw new TypeError("the default export must be made by rule()");
  connectConsole((line) => host.log(line));
  setHost({
    params: () => parse(host.params()),
    now: () => new Date(Number(host.now()) * 1000),
    reportsStatus: () => host.reportsStatus() ?? undefined,
    lookup: (apiVersion, kind, by, val) =>
      host.lookup(apiVersion, kind, { tag: by === "ownedBy" ? "owned-by" : by, val })?.map(parseObject),
  });

  const placeOf = placeFinder(sourceMap);
  /** @type {<T>(work: () => T) => T} A string that is thrown becomes the export's error. */
  const reporting = (work) => {
    try {
      return work();
    } catch (error) {
      const place = error instanceof Error && placeOf(error.stack ?? "");
      throw clipped(place ? `${place}: ${show(error)}` : show(error), 4096);
    }
  };
  return {
    evaluate: (/** @type {string} */ text) => reporting(() => rule.evaluate(parseObject(text))),
    checkParams: () => reporting(() => void rule.checkParams()),
  };
}
