import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdk from "../index.js";
import { placeFinder } from "../src/component/places.js";
import { judge } from "../testing.js";

const { condition, conditions, degraded, failed, healthy, integer, lookup, progressing, rule, time } = sdk;

const staleReady = { type: "Ready", status: "true", observedGeneration: 2 };
const changed = { metadata: { generation: 3 }, status: { conditions: [staleReady] } };

test("what counts as an integer", () => {
  assert.deepEqual([3, "-1", 4n, "9007199254740993"].map(integer), [3, -1, 4n, 9007199254740993n]);
  for (const value of [3.5, true, "", "7d9c", "0x10", [], null]) assert.equal(integer(value), undefined);
});

test("a time needs a zone and loses its fraction", () => {
  assert.deepEqual(time("2026-03-01t13:00:00.999999999+01:00"), new Date("2026-03-01T12:00:00Z"));
  for (const value of ["2026-03-01T12:00:00", "2026-13-01T12:00:00Z", "1", 1]) assert.equal(time(value), undefined);
  for (const value of ["2026-02-29T12:00:00Z", "2026-03-01T24:00:00Z"]) assert.equal(time(value), undefined);
});

test("no shape makes the checks or the conditions fail", () => {
  const count = rule((object) => healthy({ message: `${conditions(object).length}` }));
  for (const junk of [null, 7, "text", [null], { conditions: { length: 1 } }, { conditions: [null, []] }]) {
    assert.equal(judge(count, { metadata: junk, spec: junk, status: junk }).message, "0");
  }
});

test("each check can be skipped", () => {
  const object = {
    metadata: { deletionTimestamp: "2026-01-01T00:00:00Z", generation: 2 },
    spec: { suspend: true },
    status: { observedGeneration: -1 },
  };
  const checks = ["deletion", "paused", "generation"];
  const skipping = (count) => rule(() => healthy(), { skip: checks.slice(0, count) });
  const statuses = [0, 1, 2, 3].map((count) => judge(skipping(count), object).status);
  assert.deepEqual(statuses, ["terminating", "suspended", "progressing", "healthy"]);
  assert.throws(() => rule(() => healthy(), { skip: ["pause"] }), /any of/);
});

test("a stale condition settles nothing", () => {
  const ready = condition(changed, "Ready");
  assert.deepEqual([ready.isTrue, ready.isFalse, ready.ofAnyGeneration().isTrue], [false, false, true]);
  const verdict = failed({ because: ready, reason: "Mine", tolerable: true, finished: true, serving: true });
  assert.deepEqual(verdict, progressing({ reason: "GenerationNotObserved", message: verdict.message, serving: true }));
  assert.throws(() => healthy(ready), /because: condition/);
});

test("the conditions of a part know the object's generation, and a missing part has none", () => {
  assert.equal(condition({ metadata: changed.metadata }, "Ready", changed.status).isStale, true);
  assert.equal(condition(changed, "Ready", undefined), undefined);
});

test("of two conditions alike the worse counts, in any order", () => {
  const entries = ["True", "False"].map((status) => ({ type: "Ready", status }));
  for (const list of [entries, entries.toReversed()]) {
    assert.equal(condition({ status: { conditions: list } }, "Ready").isFalse, true);
  }
});

test("a verdict is cut to what the host takes", () => {
  const causes = Array(40).fill(sdk.cause({}, "🚫".repeat(300)));
  const long = rule(() => degraded({ reason: "\ud800", message: "x".repeat(4097), causes, recheckAfter: 0.2 }));
  const verdict = judge(long, {});
  assert.deepEqual([verdict.reason, verdict.message, verdict.recheckAfter], ["\ufffd", `${"x".repeat(4093)}…`, 1]);
  assert.deepEqual(verdict.causes, Array(32).fill(sdk.cause({}, `${"🚫".repeat(255)}…`)));
});

test("only a verdict is an answer", () => {
  for (const answer of [undefined, true, "healthy", healthy, { status: "fine" }, Promise.resolve(healthy())]) {
    const answering = rule(() => answer);
    assert.throws(() => judge(answering, {}), /return a verdict/);
  }
});

test("the case answers for the host, and only while it runs", () => {
  const tell = rule(() => healthy({ message: JSON.stringify([sdk.params(), sdk.now(), sdk.reportsStatus()]) }));
  const { message } = judge(tell, {}, { params: { a: 1 }, now: new Date(0), reportsStatus: false });
  assert.equal(message, '[{"a":1},"1970-01-01T00:00:00.000Z",false]');
  assert.throws(sdk.params, /no object is being judged/);
});

test("params can be refused", () => {
  const picky = rule(() => healthy(), { checkParams: ({ size }) => assert.ok(size, "no size") });
  assert.throws(() => judge(picky, {}), /no size/);
});

test("lookups", () => {
  const pod = (name, labels, namespace = "shop") => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace, labels, ownerReferences: [{ uid: `owner-${name}` }] },
  });
  const related = [pod("b", { tier: "db" }), pod("a", { tier: "web" }), pod("c"), pod("d", {}, "elsewhere")];
  const names = (found) => found?.map(({ metadata }) => metadata.name).join("") ?? "unseen";
  for (const [kind, which, expected] of [
    ["Pod", { named: "b" }, "b"],
    ["Pod", { ownedBy: "owner-a" }, "a"],
    ["Pod", { labelled: "" }, "abc"],
    ["Pod", { labelled: "tier" }, "ab"],
    ["Pod", { labelled: "!tier" }, "c"],
    ["Pod", { labelled: "tier!=web" }, "bc"],
    ["Pod", { labelled: "tier in (web, db),tier notin (db)" }, "a"],
    ["Job", { labelled: "" }, "unseen"],
  ]) {
    const find = rule(() => healthy({ message: names(lookup("v1", kind, which)) }));
    assert.equal(judge(find, { metadata: { namespace: "shop" } }, { related }).message, expected);
  }
  assert.throws(() => lookup("v1", "Pod", { owner: "a" }), /one of named/);
});

test("an error's place is the innermost line of the author's own", () => {
  // Line 1 of the bundle is the SDK's. Line 2 is line 17 of rule.ts and, from column 4, line 18.
  const placeOf = placeFinder({ sources: ["rule.ts", "sdk/src/component/main.js"], mappings: "ACAA;ADgBA,IACA" });
  assert.equal(placeOf("at a (/bundle.js:1:1)\nat b (/bundle.js:2:1)"), "rule.ts:17");
  assert.equal(placeOf("at b (/bundle.js:2:9)"), "rule.ts:18");
  assert.equal(placeOf("at a (/bundle.js:1:1)"), undefined);
});
