// needs: time
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergerate, mergerateJson } from "../support/cli.js";
import { firstReleaseRepository, rowsOf, withStore } from "../support/first-release.js";
import { inStore } from "../support/mined.js";

test("an upgrade that is killed at any step loses nothing, and commands that open the store together finish it", async () => {
  await using repo = withStore(firstReleaseRepository(), "store-1-work");
  // Fairness is found again under today's rules.
  const { fairness: _, ...written } = rowsOf(repo);
  const git = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
  const killer = `#!/bin/sh\n"${git}" "$@"; status=$?\ncase "$*" in *"$KILL_AFTER"*) kill -9 $PPID;; esac\nexit $status\n`;
  for (const step of ["check-ignore", "pack-objects", "diff-tree"]) {
    writeFileSync(join(repo.home, "git"), killer.replace("$KILL_AFTER", step), { mode: 0o755 });
    const { signal } = await mergerate(repo, ["tasks"], {
      env: { PATH: `${repo.home}:${process.env.PATH}` },
    });
    expect([step, signal]).toEqual([step, "SIGKILL"]);
  }

  const [one, other] = await Promise.all([1, 2].map(() => mergerateJson(repo, ["report"])));
  expect(one).toEqual(other);
  expect(rowsOf(repo)).toMatchObject(written);
  const counts = inStore(repo, (store) =>
    [store.tasks, store.identities, store.commits].map((table) => table.all().length),
  );
  // One task starts at the other's fix, so they have three commits.
  expect(counts).toEqual([2, 2, 3]);
  expect(repo.git("status", "--porcelain")).toBe("");
});
