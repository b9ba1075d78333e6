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
/** Without a `rust-version` in the manifests, Cargo then takes the newest crates that its own compiler can build. */
const SUIT_COMPILER = "export CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS=fallback";
/** `rust-version` is a promise to the project's users. Its tests may need crates that are far newer. */
const OMITTED_KEYS = [...SOURCE_KEYS, ["package", "rust-version"]];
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

/** What it takes to fetch the crates of one workspace. */
interface Fetching {
  key: string;
  files: DependencySet["files"];
  steps: Step[];
}

/**
 * Crates are fetched for a skeleton of each workspace, whose own libraries are empty. Those of `root` are compiled too,
 * and those of `others` when they are tested.
 */
export async function dependenciesOf(root: string, others: string[], change: Change): Promise<DependencySet> {
  let { key, files, steps } = await fetchingOf(root, change);
  for (const other of others) {
    const more = await fetchingOf(other, change);
    // Each skeleton has every manifest, and makes a workspace of its own root alone.
    const manifests = [".", BASE_MANIFESTS].map((under) => posix.join(under, other, "Cargo.toml"));
    const own = Object.entries(more.files).filter(([path]) => manifests.includes(path));
    key = digest([key, more.key]);
    files = { ...more.files, ...files, ...Object.fromEntries(own) };
    steps = [...steps, ...more.steps];
  }
  return {
    toolchain: "rust",
    key,
    tools: ["cargo", "rustc"],
    files,
    install: [...steps, { command: precompiling(await projectKey(root, change.after)), cwd: root }],
    inventory: { command: "grep '^checksum' Cargo.lock", cwd: root },
    folders: [],
    env: {
      CARGO_HOME: `${HOME}/cargo`,
      CARGO_TARGET_DIR: `${HOME}/target`,
      CARGO_INCREMENTAL: "0",
      CARGO_PROFILE_DEV_DEBUG: "0",
      CARGO_PROFILE_TEST_DEBUG: "0",
    },
    path: [],
    offlineEnv: { CARGO_NET_OFFLINE: "true" },
  };
}

async function fetchingOf(root: string, { before, after }: Change): Promise<Fetching> {
  const fixed = await skeletonOf(root, after, ".");
  const base = await skeletonOf(root, before, BASE_MANIFESTS);
  const changed = digest(fixed.identity) !== digest(base.identity);
  const isLocked = after.files.has(posix.join(root, "Cargo.lock"));
  const resolving = isLocked ? [] : [SUIT_COMPILER, ...(await ownReleases(root, before)).map(holdingBack)];
  const fetch = [...resolving, "cargo fetch"].join("; ");
  return {
    key: digest([root, fixed.identity, changed && base.identity, resolving]),
    files: changed ? { ...fixed.files, ...base.files } : fixed.files,
    steps: [{ command: fetch, cwd: root }, ...(changed ? [forBase(fetch, root)] : [])],
  };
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
      text: stringify(OMITTED_KEYS.reduce((table, key) => withValue(table, key, undefined), standalone)),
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
