import assert from "node:assert/strict";
import { test } from "node:test";
import { judge } from "#kubehale/testing";
import rule from "./rule.js";

test("a Widget past its grace names its failed Pods", () => {
  const ready = { type: "Ready", status: "False", lastTransitionTime: "2025-12-31T23:59:00Z" };
  const widget = { metadata: { uid: "blue" }, status: { conditions: [ready] } };
  const pod = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "blue-0", ownerReferences: [{ uid: "blue" }] },
    status: { phase: "Failed", message: "evicted" },
  };
  const { status, causes } = judge(rule, widget, { params: { graceSeconds: 60 }, related: [pod] });
  assert.equal(status, "degraded");
  assert.deepEqual(causes, [{ apiVersion: "v1", kind: "Pod", name: "blue-0", message: "evicted" }]);
});
