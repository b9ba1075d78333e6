import { posix } from "node:path";
import { TEST_SUPPORT } from "../file-kinds.js";
import { layTomlKeys, tableAt, tomlTable } from "../toml.js";
import type { FileRole } from "../toolchain.js";
import { layInlineTests } from "./inline-tests.js";

/** insta's settings can make every snapshot pass. */
const TEST_CONFIG = /(^|\/)(\.cargo\/config(\.toml)?|\.config\/nextest\.toml|\.?insta\.yaml)$/;
const TEST_NAME = /(^|_)tests?\.rs$|^test_?(data|utils?|helpers?)\.rs$|\.snap$/;

const MANIFEST_TEST_KEYS = [
  ["dev-dependencies"],
  ["test"],
  ["patch"],
  ["replace"],
  ["lib", "test"],
  ["lib", "harness"],
  ["package", "autotests"],
  ["profile", "test"],
];

export function roleOf(path: string): FileRole | undefined {
  const name = posix.basename(path);
  if (TEST_CONFIG.test(path)) return "test-config";
  if (TEST_SUPPORT.test(path) || TEST_NAME.test(name)) return "test";
  if (name === "Cargo.lock") return "manifest";
  if (name === "Cargo.toml") return "mixed";
  return name.endsWith(".rs") && !/(^|\/)(benches|examples|fuzz)\//.test(path) ? "mixed" : undefined;
}

export function layTests(
  path: string,
  patched: string | undefined,
  fixed: string | undefined,
): string | undefined {
  if (patched === undefined) return undefined;
  if (!path.endsWith(".toml")) return layInlineTests(patched, fixed ?? "");
  const own = tomlTable(patched);
  const wanted = tomlTable(fixed);
  const platforms = Object.keys({ ...tableAt(own, "target"), ...tableAt(wanted, "target") });
  // A member's new dev-dependency may be defined in the workspace, where an entry that nothing uses does nothing.
  const shared = Object.keys(tableAt(wanted, "workspace", "dependencies"));
  const missing = shared.filter((name) => !Object.hasOwn(tableAt(own, "workspace", "dependencies"), name));
  const keys = [
    ...MANIFEST_TEST_KEYS,
    ...platforms.map((platform) => ["target", platform, "dev-dependencies"]),
    ...missing.map((name) => ["workspace", "dependencies", name]),
  ];
  return layTomlKeys(keys, patched, fixed);
}
