import { posix } from "node:path";
import { stringify } from "smol-toml";
import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Step } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { BASE_MANIFESTS, blobsOf, forBase, pathsWithin } from "../folders.js";
import { listAt, type Table, tableAt, tomlTable, valueAt, withValue } from "../toml.js";
import type { Change } from "../toolchain.js";
import { holdingBack, ownReleases } from "./own-releases.js";

const HOME = toolchainHome("rust");

/** Keys that name source files, which the install does not have. */
const SOURCE_KEYS = [
  ["bin"],
  ["test"],
  ["bench"],
  ["example"],
  ["lib", "path"],
  ["package", "build"],
  ["package", "links"],
  ["package", "default-run"],
  ["package", "readme"],
];
const DECIDING_KEYS = [
  "dependencies",
  "dev-dependencies",
  "build-dependencies",
  "target",
  "features",
  "patch",
  "profile",
];
/** `-p NAME@VERSION` for each crate of the workspace. */
const MEMBER_FLAGS =
  "$(cargo tree --workspace --depth 0 --prefix none --format {p} | cut -d ' ' -f 1,2 | sed -n 's/\\(.*\\) v/-p \\1@/p')";

interface Skeleton {
  files: DependencySet["files"];
  /** What decides the installed crates. */
  identity: unknown[];
}

/** Crates are fetched and compiled for a skeleton of the workspace, whose own libraries are empty. */
export async function dependenciesOf(root: string, { before, after }: Change): Promise<DependencySet> {
  const fixed = await skeletonOf(root, after, ".");
  const base = await skeletonOf(root, before, BASE_MANIFESTS);
  const changed = digest(fixed.identity) !== digest(base.identity);
  const isLocked = after.files.has(posix.join(root, "Cargo.lock"));
  const releases = isLocked ? [] : await ownReleases(root, before);
  const fetch = [...releases.map(holdingBack), "cargo fetch"].join("; ");
  const install: Step[] = [
    { command: fetch, cwd: root },
    { command: precompiling(await projectKey(root, after)), cwd: root },
  ];
  if (changed) install.push(forBase(fetch, root));
  return {
    toolchain: "rust",
    key: digest([root, fixed.identity, changed && base.identity, releases]),
    tools: ["cargo", "rustc"],
    files: changed ? { ...fixed.files, ...base.files } : fixed.files,
    install,
    inventory: { command: "grep '^checksum' Cargo.lock", cwd: root },
    folders: [],
    env: {
      CARGO_HOME: `${HOME}/cargo`,
      CARGO_TARGET_DIR: `${HOME}/target`,
      CARGO_INCREMENTAL: "0",
      CARGO_PROFILE_DEV_DEBUG: "0",
      CARGO_PROFILE_TEST_DEBUG: "0",
      CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS: "fallback",
    },
    path: [],
    offlineEnv: { CARGO_NET_OFFLINE: "true" },
  };
}

/** Further workspaces of the repository share the install. Their crates are fetched, and compiled when they are tested. */
export async function withWorkspaces(
  set: DependencySet,
  roots: string[],
  change: Change,
): Promise<DependencySet> {
  let whole = set;
  for (const root of roots) {
    const { key, files, install } = await dependenciesOf(root, change);
    const manifest = posix.join(root, "Cargo.toml");
    whole = {
      ...whole,
      key: digest([whole.key, key]),
      files: { ...files, ...whole.files, [manifest]: files[manifest] ?? { text: "" } },
      install: [...whole.install, ...install.slice(0, 1)],
    };
  }
  return whole;
}

/**
 * Compiles the dependencies, starting from what the project's last install compiled. Cargo names each unit by a hash,
 * and those that this build did not use are removed, since another commit's may hold a later release of the project.
 */
function precompiling(project: string): string {
  const unit = "[-/][0-9a-f]{16}";
  return [
    `kept="${INSIDE.downloads}/${project}-$(rustc --version | cksum | cut -d ' ' -f 1).tar"; used=$(mktemp)`,
    'mkdir -p "$CARGO_TARGET_DIR"; [ ! -f "$kept" ] || tar -xf "$kept" -C "$CARGO_TARGET_DIR"',
    `{ echo none; cargo test --workspace --no-run --lib --message-format=json-render-diagnostics | grep -oE -e '${unit}' | cut -c 2-; } > "$used"`,
    `(cd "$CARGO_TARGET_DIR" && find . | grep -E -e '${unit}' | grep -vFf "$used" | tr '\\n' '\\0' | xargs -0 rm -rf)`,
    // Cargo judges freshness by time, so the empty libraries must not stay among what it has built.
    `cargo clean ${MEMBER_FLAGS} || exit`,
    'part=$(mktemp "$kept.XXXXXX"); tar --format=pax -cf "$part" -C "$CARGO_TARGET_DIR" . && mv "$part" "$kept" || rm -f "$part"',
  ].join("\n");
}

/** Tells one project from another, and stays the same from commit to commit. */
async function projectKey(root: string, tree: Snapshot): Promise<string> {
  const manifest = tomlTable(await tree.read(posix.join(root, "Cargo.toml")));
  return digest(valueAt(manifest, "package", "name") ?? listAt(manifest, "workspace", "members")[0] ?? root);
}

async function skeletonOf(root: string, tree: Snapshot, under: string): Promise<Skeleton> {
  const settings = [".cargo/config.toml", ".cargo/config"].map((name) => posix.join(root, name));
  const lock = posix.join(root, "Cargo.lock");
  const files = blobsOf([lock, ...settings], tree, under);
  const fetched = listAt(tomlTable(await tree.read(lock)), "package").filter((entry) =>
    valueAt(entry, "source"),
  );
  const identity: unknown[] = [fetched, blobsOf(settings, tree)];
  for (const path of pathsWithin(".", tree).filter((name) => posix.basename(name) === "Cargo.toml")) {
    const manifest = tomlTable(await tree.read(path));
    if (!manifest) continue;
    const folder = posix.dirname(path);
    // Its own [workspace] keeps the base's copy from being taken for a stray member of the fix's workspace.
    const standalone: Table = folder === root ? { workspace: {}, ...manifest } : manifest;
    files[posix.join(under, path)] = {
      text: stringify(SOURCE_KEYS.reduce((table, key) => withValue(table, key, undefined), standalone)),
    };
    if (manifest.package) files[posix.join(under, folder, "src/lib.rs")] = { text: "" };
    identity.push(
      path,
      DECIDING_KEYS.map((key) => manifest[key]),
      tableAt(manifest, "workspace", "dependencies"),
    );
  }
  return { files, identity };
}
