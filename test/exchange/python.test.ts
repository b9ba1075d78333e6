// needs: sandbox, python

import { join } from "node:path";
import { expect, test } from "vitest";
import { mergerateJson } from "../support/cli.js";
import { inExportedTask } from "../support/exported.js";
import { testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

const TESTS = "from words import double\n\ndef test_zero():\n    assert double(0) == 0\n";

test("an exported Python task installs, fails without its solution and passes with it", async () => {
  await using repo = testRepository();
  repo.commit("Start", {
    "pyproject.toml": '[project]\nname = "words"\nversion = "1"\n',
    "src/words/__init__.py": "def double(n):\n    return n\n",
    "tests/test_words.py": TESTS,
  });
  repo.commit("Make double give twice its argument", {
    "src/words/__init__.py": "def double(n):\n    return 2 * n\n",
    "tests/test_words.py": `${TESTS}\ndef test_two():\n    assert double(2) == 4\n`,
  });
  const [{ id }] = (await mergerateJson(repo, ["mine"])).tasks;
  await mergerateJson(repo, ["export", "harbor", "--out", join(repo.home, "tasks")]);

  await using machine = await testMachine(repo);
  const script = "/tests/test.sh && /solution/solve.sh && /tests/test.sh";
  const settings = { tools: ["python3"], network: "host" };
  const output = await inExportedTask(machine, join(repo.home, "tasks", id), script, settings);
  expect(output.match(/^(Unr|R)esolved(?=[.:])/gm)).toEqual(["Unresolved", "Resolved"]);
});
