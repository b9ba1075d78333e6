import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { devcontainerImage } from "../../src/sandbox/container/devcontainer.js";
import { additionOf } from "../../src/sandbox/container/dockerfile.js";
import { isWithin, viewRules } from "../../src/sandbox/paths.js";
import { Places } from "../../src/sandbox/runtime/places.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

const SEEDED = { seed: 1, numRuns: 200 };
const places = new Places(
  [
    { inside: "/workspace", real: "/cache/tree" },
    { inside: "/mergerate/env/python", real: "/cache/home" },
  ],
  [],
);

test("a path inside is substituted where it stands whole, and nowhere else", () => {
  expect(places.toReal("cd /workspace&&A=/workspace/a:/mergerate/env/python 'file:///workspace/b'")).toBe(
    "cd /cache/tree&&A=/cache/tree/a:/cache/home 'file:///cache/tree/b'",
  );
  const others =
    "a/workspace ./workspace $HOME/workspace /workspace2 /workspace.json /workspace-x **/workspace";
  expect(places.toReal(others)).toBe(others);
});

test("substituting and putting back changes nothing", () => {
  const piece = fc.oneof(
    fc.constantFrom("/workspace", "/mergerate/env/python", " ", "/", "file://"),
    fc.string(),
  );
  fc.assert(
    fc.property(
      fc.array(piece),
      (pieces) => places.toInside(places.toReal(pieces.join(""))) === pieces.join(""),
    ),
    SEEDED,
  );
});

test("of the shown and hidden folders above a path, the nearest decides, and hidden wins a tie", () => {
  const path = fc
    .array(fc.constantFrom("/a", "/b", "/ab"), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join(""));
  const depth = (folders, file) =>
    Math.max(0, ...folders.filter((folder) => isWithin(folder, file)).map(({ length }) => length));
  fc.assert(
    fc.property(fc.array(path), fc.array(path), path, (shown, hidden, file) => {
      const visible = viewRules(shown, hidden).findLast((rule) => isWithin(rule.path, file))?.show ?? false;
      return visible === depth(shown, file) > depth(hidden, file);
    }),
    SEEDED,
  );
});

test("a devcontainer is read with its comments, and for its image alone", async () => {
  await using root = temporaryFolder();
  const read = (text) => {
    writeFiles(root.path, { ".devcontainer/devcontainer.json": text });
    return devcontainerImage(root.path);
  };
  expect(devcontainerImage(root.path)).toBeUndefined();
  expect(read('\ufeff// ours\n{ "image": "node:20", "runArgs": ["--privileged"], }')).toEqual({
    name: "node:20",
  });
  expect(read('{ "dockerComposeFile": "compose.yaml" }')).toBeUndefined();
  expect(() => read('{\n"image" "node" }')).toThrow(/line 2/);
  expect(() => read('{ "image": "--privileged" }')).toThrow(/image/);
  symlinkSync(process.execPath, join(root.path, ".devcontainer/Dockerfile"));
  expect(() => read('{ "build": { "dockerfile": "Dockerfile" } }')).toThrow(/not in the repository/);
});

test("an image gets an agent at the version that the host has", async () => {
  await using home = temporaryFolder();
  writeFiles(home.path, {
    "node_modules/@openai/codex/package.json": JSON.stringify({ name: "@openai/codex", version: "1.2.3" }),
    "venv/pyvenv.cfg": "",
    "venv/lib/python3.12/site-packages/aider_chat-0.86.2.dist-info/RECORD": "../../../bin/aider,sha256=x,1",
  });
  const added = (name, path) =>
    additionOf(name, path && join(home.path, path))?.instructions.replaceAll("\\", "");
  expect(added("codex", "node_modules/@openai/codex/bin/codex.js")).toContain("@openai/codex@1.2.3");
  expect(added("aider", "venv/bin/aider")).toContain("aider_chat==0.86.2");
  expect(added("claude")).toContain("@anthropic-ai/claude-code");
  expect(added("unknown")).toBeUndefined();
});
