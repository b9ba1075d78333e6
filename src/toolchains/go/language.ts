import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith } from "../folders.js";
import { failingCalls, groupsIn, type Language, type Planting, type Shipping } from "../language.js";
import { moduleNameIn, syntax } from "./syntax.js";

/** No other module can import these. */
const PRIVATE = /(^|\/)(internal|testdata|[_.][^/]*)\//;

const shipping: Shipping = {
  isCollected: (path) => path.endsWith("_test.go"),
  async importsOf(path, text, tree) {
    const module = await moduleHolding(path, tree);
    if (!module) return [];
    return groupsIn(text, /"([\w./-]+)"/g)
      .filter((name) => name.startsWith(`${module.name}/`))
      .map((name) => posix.join("/", module.folder, name.slice(module.name.length)));
  },
  moduleOf: posix.dirname,
  async publishes(path, tree) {
    const isLibrary = !PRIVATE.test(path) && !/^package main\b/m.test((await tree.read(path)) ?? "");
    return isLibrary ? "along" : undefined;
  },
};

async function moduleHolding(
  path: string,
  tree: Snapshot,
): Promise<{ folder: string; name: string } | undefined> {
  const [folder = "."] = foldersWith(["go.mod"], path, tree);
  const name = moduleNameIn((await tree.read(posix.join(folder, "go.mod"))) ?? "");
  return name === undefined ? undefined : { folder, name };
}

const TESTIFY: [RegExp, string][] = [
  [/^(Equal|EqualValues|DeepEqual|Exactly)$/, "t, 1, 2"],
  [/^NotEqual$/, "t, 1, 1"],
  [/^(True|Assert)$/, "t, false"],
  [/^(False|Nil|Empty)$/, "t, true"],
  [/^(Error|NotNil)$/, "t, nil"],
  [/^Contains$/, 't, "a", "b"'],
];

const planting: Planting = {
  failures: (source) => [
    "t.Fail()",
    ...failingCalls(source, /\b(?:assert|require)\.\w+(?=\(t,)/g, TESTIFY),
    ...(source.includes("cmp.Diff(") ? ['if cmp.Diff(1, 2) != "" { t.Fail() }'] : []),
  ],
  plant(path, source, tests) {
    if (!path.endsWith("_test.go") || !source.includes("*testing.T")) return undefined;
    const functions = tests.map(
      ({ name, body }) => `\nfunc T${name.slice(1)}(t *testing.T) {\n\t${body}\n}\n`,
    );
    return { at: source.length, text: functions.join("") };
  },
};

export const language: Language = { extensions: ["go"], syntax, shipping, planting };
