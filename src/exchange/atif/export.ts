import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder, homeFolder } from "../../config/folders.js";
import { readTranscript } from "../../domain/transcript.js";
import type { Member } from "../../project/project.js";
import { transcriptLog } from "../../store/logs.js";
import type { ExchangeFormat } from "../format.js";
import { plainName, requireSome, selectedTrials } from "../selection.js";
import { trajectoryOf } from "./trajectory.js";

export const atif: ExchangeFormat = {
  name: "atif",
  async export(project, path, selection) {
    const { logs } = project.store;
    const byId = new Map(selectedTrials(project, selection).map((current) => [current.trial.id, current]));
    const recorded = [...byId.values()].filter(({ trial }) => logs.has(transcriptLog(trial.id)));
    requireSome(recorded, "transcript");
    await mkdir(path);
    const withoutHostPaths = hostPathRemover(project);
    for (const { trial, task, system, request, grading } of recorded) {
      const transcript = readTranscript(logs.read(transcriptLog(trial.id)) ?? "");
      const trajectory = trajectoryOf({
        trial,
        system,
        request: request.text,
        transcript,
        outcome: grading?.outcome,
      });
      const text = JSON.stringify(
        trajectory,
        (_key, value) => (typeof value === "string" ? withoutHostPaths(value) : value),
        2,
      );
      await writeFile(join(path, `${plainName(`${task.id}.${system}.${trial.id}`)}.json`), `${text}\n`);
    }
    return { trajectory: recorded.length };
  },
};

/** An agent sees the host's own paths where a back end cannot remap them, and for the programs that it is lent. */
function hostPathRemover({ env, repository }: Member): (text: string) => string {
  const names = { [cacheFolder(env)]: "$CACHE", [repository.root]: "$REPOSITORY", [homeFolder(env)]: "~" };
  const patterns = Object.keys(names)
    .filter((path) => path.length > 1)
    .sort((a, b) => b.length - a.length)
    .map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\w.-])(${patterns.join("|")})(?![\\w-]|\\.\\w)`, "g");
  return (text) => text.replace(pattern, (path) => names[path] ?? path);
}
