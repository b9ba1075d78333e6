import { InputError } from "../../domain/errors.js";
import type { Source } from "../../formats/files/source.js";
import type { Table } from "../../formats/table/table.js";
import { loggedName } from "../../grading/portable/test-log.js";
import { ID, patchIn, tableWith } from "./rows.js";

/** A change to a repository, with its request. */
export interface SweBenchInstance {
  id: string;
  repository: string;
  base: string;
  request: string;
  patch: string;
  testPatch: string;
  /** ISO 8601. */
  date: string | undefined;
}

export function instanceTable(source: Source): Promise<Table | undefined> {
  return tableWith("test_patch", source);
}

/** `hints_text` is never read: it is the discussion that led to the fix. */
export function readInstances(table: Table): SweBenchInstance[] {
  const id = table.require([ID]);
  const base = table.require(["base_commit"]);
  const request = table.require(["problem_statement"]);
  const patch = table.require(["patch"]);
  const testPatch = table.require(["test_patch"]);
  const repository = table.find(["repo"]);
  const date = table.find(["created_at"]);
  if (table.rows.length === 0)
    throw new InputError(`${table.place} holds no instance.`, "Give a row for each.");
  id.refuseRepeats("Delete one of the rows.");
  return table.rows.map((row) => {
    if (!/^\w[\w.-]*$/.test(id.required(row)))
      throw id.problem(row, "is no id", "Use letters, digits, dots, underscores and hyphens.");
    if (request.text(row) === "") throw request.problem(row, "is empty", "Fill it in, or delete the row.");
    if (!/^[\da-f]{7,64}$/i.test(base.required(row)))
      throw base.problem(row, "is no commit", "Give its hash.");
    return {
      id: id.text(row),
      repository: repository?.text(row) ?? "",
      base: base.text(row).toLowerCase(),
      request: request.text(row),
      patch: patchIn(patch, row),
      testPatch: patchIn(testPatch, row),
      date: date?.date(row),
    };
  });
}

/** SWE-bench's twelve classic fields. Its datasets hold the lists of tests as JSON in a string. */
export function instanceRow(
  instance: SweBenchInstance,
  tests: { failToPass: string[]; passToPass: string[] },
): object {
  return {
    [ID]: instance.id,
    repo: instance.repository,
    base_commit: instance.base,
    environment_setup_commit: instance.base,
    created_at: instance.date,
    version: "1",
    problem_statement: instance.request,
    hints_text: "",
    patch: instance.patch,
    test_patch: instance.testPatch,
    FAIL_TO_PASS: JSON.stringify(tests.failToPass.map(loggedName)),
    PASS_TO_PASS: JSON.stringify(tests.passToPass.map(loggedName)),
  };
}
