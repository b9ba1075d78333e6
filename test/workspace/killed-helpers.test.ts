// A terminal's Ctrl-C can end a program of ours on the host before we hear of it. That end is never an answer.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { GitError } from "../../src/git/git.js";
import { Repository } from "../../src/git/repository.js";
import { findLeak } from "../../src/workspace/leaks.js";
import { fileWithSecret, NO_GRANT } from "../../src/workspace/registry-grant.js";
import { writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

afterEach(() => vi.unstubAllEnvs());

function interruptEvery(program, folder) {
  writeFiles(folder, { [program]: "#!/bin/sh\nkill -INT $$\n" });
  chmodSync(join(folder, program), 0o755);
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
}

test("a git that was killed has not refused, so no patch is blamed for it", async () => {
  await using repo = testRepository();
  const repository = await Repository.open(repo.path);
  interruptEvery("git", repo.home);
  const error = await repository.git(["apply"]).catch((thrown) => thrown);
  expect(error.message).toContain("SIGINT");
  expect(error).not.toBeInstanceOf(GitError);
});

test("a fix that could not be read is not cleared of leaking", async () => {
  await using repo = testRepository();
  const base = repo.commit("Start", { "a.js": "" });
  const commit = repo.commit("Mend", { "a.js": "export const theLineThatMendsIt = true;\n" });
  const repository = await Repository.open(repo.path);
  const task = { base, commit, fixFiles: ["a.js"], recipe: { dependencies: [{ toolchain: "javascript" }] } };
  interruptEvery("git", repo.home);
  await expect(findLeak(task, { mounts: [] }, { repository })).rejects.toThrow("SIGINT");
});

test("an install is not cleared of a registry's token by a search that was cut short", async () => {
  await using repo = testRepository();
  const grant = { ...NO_GRANT, secrets: ["planted-token"] };
  writeFiles(repo.path, { npmrc: "planted-token" });
  expect(await fileWithSecret([repo.path], grant)).toBe(join(repo.path, "npmrc"));
  interruptEvery("grep", repo.home);
  await expect(fileWithSecret([repo.path], grant)).rejects.toThrow("did not finish");
});
