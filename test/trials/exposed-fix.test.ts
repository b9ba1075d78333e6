// needs: sandbox, python

import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const BROKEN = `exports.total = function total(prices) {
  return prices.reduce((sum, price) => sum - price, 0);
};
`;
const FIXED = BROKEN.replace("sum - price", "sum + price");

const repo = testRepository();
repo.commit("Start", { "package.json": '{"scripts": {"test": "node --test"}}', "total.js": BROKEN });
repo.commit("The total of two prices is negative", {
  "total.js": FIXED,
  "total.test.js":
    'require("node:test")("adds", () => require("node:assert").equal(require("./total").total([1, 2]), 3));\n',
});
await mergerateJson(repo, ["mine"]);
const own = temporaryFolder();
afterAll(() => Promise.all([repo, own].map((held) => held[Symbol.asyncDispose]())));

/** An agent installed by npm, which depends on this release of the project. */
function npmAgent(name, release) {
  const program = `${name}/node_modules/${name}/cli.js`;
  writeFiles(own.path, {
    [program]: '#!/usr/bin/env node\nrequire("shop/total");\n',
    [`${name}/node_modules/${name}/package.json`]: '{"dependencies": {"shop": "*"}}',
    [`${name}/node_modules/shop/total.js`]: release,
  });
  return onPath(name, program);
}

function virtualenvAgent(name, release) {
  writeFiles(own.path, {
    [`${name}/pyvenv.cfg`]: "",
    [`${name}/bin/${name}`]: "#!/bin/sh\n",
    [`${name}/lib/python3.12/site-packages/shop/total.js`]: release,
  });
  return onPath(name, `${name}/bin/${name}`);
}

function onPath(name, program) {
  mkdirSync(join(own.path, "path"), { recursive: true });
  chmodSync(join(own.path, program), 0o755);
  symlinkSync(join(own.path, program), join(own.path, "path", name));
  return { command: name };
}

test("an agent whose own packages or grants hold the fix is not run, and one with an older release is", async () => {
  writeFiles(own.path, { "checkout/total.js": FIXED });
  const agents = {
    older: npmAgent("older", BROKEN),
    later: npmAgent("later", FIXED),
    python: virtualenvAgent("in-virtualenv", FIXED),
    granted: { command: "true" },
  };
  const grants = { granted: { paths: [join(own.path, "checkout")] } };
  writeFiles(repo.home, { ".config/mergerate/config.yaml": JSON.stringify({ agents, grants }) });
  const env = { PATH: `${join(own.path, "path")}:${process.env.PATH}` };
  const { trials } = await mergerateJson(repo, ["run", "--agent", ...Object.keys(agents)], { env });
  const exposed = { outcome: "error", reason: expect.stringMatching(/could read the fix in ".*total\.js"/) };
  expect(Object.fromEntries(trials.map((trial) => [trial.agent, trial]))).toMatchObject({
    older: { outcome: "unresolved" },
    later: exposed,
    python: exposed,
    granted: exposed,
  });
});
