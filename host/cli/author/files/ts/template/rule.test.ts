import assert from "node:assert/strict";
import { test } from "node:test";
import { judge } from "#kubehale/testing";
import rule from "./rule.ts";

test("ready is healthy", () => {
  const ready = { status: { conditions: [{ type: "Ready", status: "True" }] } };
  assert.equal(judge(rule, ready).status, "healthy");
});
