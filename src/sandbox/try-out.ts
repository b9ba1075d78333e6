import { Limits } from "../domain/limits.js";
import type { Scratch } from "../files/scratch.js";
import type { Sandbox } from "./sandbox.js";
import { Complaint } from "./supervise.js";

/** The first of these variants in which an overlay can be written. Rejects with the last one's failure. */
export async function firstThatWorks(variants: Sandbox[], scratch: Scratch): Promise<Sandbox> {
  await using lower = await scratch.folder("lower");
  let failure: unknown;
  for (const sandbox of variants) {
    try {
      await writeInOverlay(sandbox, lower.path);
      return sandbox;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

async function writeInOverlay(sandbox: Sandbox, source: string): Promise<void> {
  await using box = await sandbox.open({
    tools: [],
    mounts: [{ source, target: "/probe", mode: "overlay" }],
    network: { mode: "none" },
    limits: Limits.parse({}),
  });
  const complaint = new Complaint();
  const { code } = await box.run({
    argv: ["mkdir", "written"],
    cwd: "/probe",
    timeoutSeconds: 120,
    onOutput: complaint.add,
  });
  if (code !== 0) throw complaint.toError();
}
