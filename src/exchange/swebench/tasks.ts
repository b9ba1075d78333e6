import { appendFile } from "node:fs/promises";
import { InputError } from "../../domain/errors.js";
import { jsonLine } from "../../formats/files/json.js";
import { KIT, VERDICT } from "../../grading/portable/kit.js";
import { openScratch } from "../../project/machine.js";
import type { Member } from "../../project/project.js";
import type { Counts, ExchangeFormat, ExportSelection } from "../format.js";
import { Intake } from "../importing/intake.js";
import { imageName } from "../portable/environment.js";
import { instanceOf } from "../portable/instance.js";
import { kitOf } from "../portable/kit-files.js";
import { portableTasks } from "../portable/tasks.js";
import { instanceId, leftOut, refuseSelection } from "../selection.js";
import { evaluationFields } from "./evaluation.js";
import { importInstances } from "./import-instances.js";
import { instanceRow, instanceTable, readInstances } from "./instances.js";

export const swebench: ExchangeFormat = {
  name: "swebench",
  export: exportInstances,
  importer: {
    recognises: async (source) => (await instanceTable(source)) !== undefined,
    async read(project, source) {
      const table = await instanceTable(source);
      const intake = new Intake(project);
      await importInstances(table ? readInstances(table) : [], intake);
      return intake.finish();
    },
  },
};

async function exportInstances(project: Member, path: string, selection: ExportSelection): Promise<Counts> {
  refuseSelection("swebench", selection, "agents");
  const { repository } = project;
  await using scratch = await openScratch(project.env);
  let written = 0;
  for (const { task, requests } of await portableTasks(project, selection)) {
    project.signal?.throwIfAborted();
    const instance = await instanceOf(task, repository);
    if (!instance) {
      leftOut(project, 1, "task", `JSON cannot hold the patch of ${task.id}, which is not UTF-8`);
      continue;
    }
    const evaluation = evaluationFields({
      image: imageName(task, repository),
      files: await kitOf(task, repository, scratch),
      program: KIT.grader,
      results: VERDICT.tests,
    });
    for (const { variant, text } of requests) {
      const row = instanceRow({ ...instance, id: instanceId(task.id, variant), request: text }, task);
      await appendFile(path, jsonLine({ ...row, ...evaluation }));
      written++;
    }
  }
  if (written === 0)
    throw new InputError("No task fits SWE-bench's format.", "`mergerate export harbor` takes any patch.");
  const message =
    "The harness needs each task's image. To build them, run `mergerate export harbor --out DIR`, then `sh DIR/build-images.sh`.";
  project.emit({ type: "notice", level: "info", message });
  return { instance: written };
}
