// needs: sandbox, containers

import { join } from "node:path";
import { expect, test } from "vitest";
import { mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { inStore } from "../support/mined.js";
import { TEST_IMAGE, testPodman } from "../support/podman.js";
import { testRepository } from "../support/repository.js";

const IMAGE = "localhost/greeting:1";

test("a Harbor task with an image and scripts runs in a container, and its export builds and grades in one", async () => {
  await using repo = testRepository();
  await using engine = testPodman();
  repo.commit("Start");
  writeFiles(join(repo.home, "tasks"), {
    "greeting/instruction.md": "<!-- canary GUID 1 -->\n\nMake /app/greeting.txt say hello.\n",
    "greeting/task.toml": `version = "1.0"\n[environment]\ndocker_image = "${IMAGE}"\n`,
    "greeting/environment/Dockerfile": `FROM ${TEST_IMAGE}\nWORKDIR /app\nCOPY greeting.txt .\n`,
    "greeting/environment/greeting.txt": "goodbye\n",
    "greeting/solution/solve.sh": "sed -i s/goodbye/hello/ /app/greeting.txt\n",
    "greeting/tests/expected": "hello\n",
    "greeting/tests/test.sh": "grep -f /tests/expected /app/greeting.txt -c > /logs/verifier/reward.txt\n",
    "unbuilt/instruction.md": "Anything.\n",
    "unbuilt/task.toml": "",
  });
  engine.podman("build", "--quiet", "--tag", IMAGE, join(repo.home, "tasks", "greeting", "environment"));
  const env = engine.env;

  const { exitCode, stderr } = await mergerate(repo, ["import", join(repo.home, "tasks")], { env });
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toContain("Left out unbuilt: it names no image");
  expect(inStore(repo, (store) => store.tasks.all())).toMatchObject([
    { id: "greeting", request: "Make /workspace/greeting.txt say hello.", fixFiles: ["greeting.txt"] },
  ]);

  const command =
    "test ! -e .harbor-tests && test ! -e /solution && sed -i s/goodbye/hello/ /workspace/greeting.txt";
  writeFiles(repo.path, { "mergerate.yaml": JSON.stringify({ agents: { greeter: { command } } }) });
  const { trials } = await mergerateJson(repo, ["run", "--agent", "greeter"], { env });
  expect(trials).toMatchObject([{ task: "greeting", outcome: "resolved" }]);

  await mergerateJson(repo, ["export", "harbor", "--out", join(repo.home, "again")]);
  const part = (name) => join(repo.home, "again", "greeting", name);
  engine.podman("build", "--quiet", "--network=none", "--tag", "localhost/again", part("environment"));
  const volumes = ["solution", "tests"].map((name) => `--volume=${part(name)}:/${name}:ro`);
  const script =
    "test -s /etc/profile.d/mergerate.sh && cd /testbed && /tests/test.sh && /solution/solve.sh && /tests/test.sh";
  const output = engine.podman(
    "run",
    "--rm",
    "--network=none",
    ...volumes,
    "localhost/again",
    "sh",
    "-c",
    script,
  );
  expect(output.match(/^(Unr|R)esolved/gm)).toEqual(["Unresolved", "Resolved"]);
});
