import picocolors from "picocolors";
import { expect, test } from "vitest";
import { taskTable } from "../../src/report/mining/tasks.js";
import { paperTask } from "../support/stand-in.js";

function tableOf(fields) {
  const task = { ...paperTask("t", fields), passToPassCount: 178, flags: [] };
  return taskTable([task], { width: 100, colors: picocolors.createColors(false) }).replace(/\s+/g, " ");
}

test("the table of tasks explains its columns, and only the marks that it shows", () => {
  expect(tableOf({ baseline: "pending" })).toMatch(/178\+.*to keep: .*keep passing\. \+: .*first run/);
  expect(tableOf({})).not.toMatch(/\+|review/);
  expect(tableOf({ gradedBy: "review" })).toMatch(/human's fix\. review: people grade it/);
});
