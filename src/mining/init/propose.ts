import { posix } from "node:path";
import { z } from "zod";
import { type Config, RepositorySettings } from "../../config/schema.js";
import type { Settings } from "../../config/settings-file.js";
import { isRecord } from "../../domain/is-record.js";
import { REASONS } from "../../domain/rejection.js";
import { ServiceKind } from "../../domain/service.js";
import { FILE_MODE, type Snapshot } from "../../git/snapshot.js";
import type { Consultation } from "../../models/calls/consultant.js";
import { clipped, ONLY_MATERIAL, tagged } from "../../requests/build/briefing.js";
import { isCode } from "../../toolchains/file-kinds.js";
import { toolchains } from "../../toolchains/registry.js";
import { roleFinder } from "../../toolchains/roles.js";
import { mainFailure, type Proof } from "./prove.js";

/** Settings that were tried, and what came of them. */
export interface Round {
  settings: Settings;
  proof: Proof;
}

const [Text, Texts] = [z.string().nullable(), z.array(z.string()).nullable()];
/** All that a model may set. Providers hold a reply to a schema only if it has no open maps and no optional keys. */
const FIELDS = {
  install: Text,
  installFiles: Texts,
  installFolders: Texts,
  build: Text,
  setup: Text,
  test: Text,
  testReports: Text,
  testPaths: Texts,
  env: z.array(z.strictObject({ name: z.string(), value: z.string() })).nullable(),
  services: z
    .array(z.strictObject({ kind: ServiceKind, user: Text, password: Text, database: Text }))
    .nullable(),
};
const UNSET = Object.fromEntries(Object.keys(FIELDS).map((key) => [key, null]));
const Reply = z.preprocess((json) => (isRecord(json) ? { ...UNSET, ...json } : json), z.strictObject(FIELDS));
type Reply = z.infer<typeof Reply>;

const SYSTEM = `You set up a tool that runs a repository's tests at past commits, in a sandbox with no root and a read-only system.
Reply with settings as one JSON object. Use null for whatever is not needed. They must suit older commits too.

- install: a shell command with the network. It sees only manifests, lockfiles and the globs of installFiles, and no source. Only what it puts in vendor/, deps/, installFolders or $MERGERATE_ENV is kept. $MERGERATE_ENV/bin is on PATH. It cannot install system packages.
- build: a shell command, offline, at the root of the tree, after every change to the code.
- setup: a shell command, offline, after the build and once the services are up, for migrations and folders.
- test: a shell command, offline, that runs the project's own tests. {files} stands for some test files, quoted; use it if the runner takes files. It must print TAP or JUnit XML, or write .tap or .xml files into $MERGERATE_REPORTS, with one result for each test under a name that stays the same. Where the runner has no such format, convert its output or the exit status of each test file. Never print a result that no test gave.
- testReports: a glob of the report files, if the runner writes them in the tree.
- testPaths: globs of tests and test data, if they are not named as tests usually are.
- env: variables for the build and the tests, but not for the install. Never a real secret.
- services: the servers that the tests need, on localhost at their usual ports.

${ONLY_MATERIAL}`;

const CI =
  /^(\.github\/workflows\/.+|\.gitlab-ci\.yml|\.circleci\/config\.yml|\.travis\.yml|azure-pipelines\.yml|Jenkinsfile)$/;
const BUILD =
  /^((GNU)?[Mm]akefile(\.(PL|am))?|Build\.PL|dist\.ini|Rakefile|CMakeLists\.txt|meson\.build|configure\.ac|[Jj]ustfile|build\.zig|dune-project|Project\.toml|DESCRIPTION|(docker-)?compose\.ya?ml|\.tool-versions|CONTRIBUTING\.md)$/;
const MOST = { files: 16, characters: 4000, paths: 200, log: 6000 };

/** The question for the next round. `own` are the user's settings, which a reply may add to and never change. */
export async function questionFor(
  tree: Snapshot,
  own: Settings,
  rounds: Round[],
): Promise<Consultation<Reply>> {
  const roleOf = roleFinder(toolchains, []);
  const paths = [...tree.files]
    .flatMap(([path, { mode }]) => (mode === FILE_MODE.file || mode === FILE_MODE.executable ? path : []))
    .sort((a, b) => a.split("/").length - b.split("/").length);
  const isManifest = (path: string): boolean =>
    BUILD.test(posix.basename(path)) ||
    (["manifest", "mixed", "test-config"].includes(roleOf(path)?.role ?? "") &&
      !isCode(path) &&
      !/lock|\.sum$|(^|\/)\.(env|npmrc|yarnrc)/.test(path));
  const tests = paths.filter((path) => roleOf(path)?.role === "test");
  const shown = [
    ...paths.filter(isManifest).slice(0, MOST.files / 2),
    ...paths
      .filter((path) => CI.test(path))
      .sort((a, b) => Number(/test|ci\b/i.test(b)) - Number(/test|ci\b/i.test(a)))
      .slice(0, MOST.files / 4),
    ...tests.filter((path) => isCode(path) || /\.(t|bats)$/.test(path)).slice(0, 2),
  ];
  const files = await Promise.all(
    shown.map(async (path) =>
      tagged("file", `${path}\n\n${clipped((await tree.read(path)) ?? "", MOST.characters)}`),
    ),
  );
  const listing = new Set([...paths.slice(0, MOST.paths), ...tests.slice(0, MOST.paths / 4)]);
  return {
    system: SYSTEM,
    prompt: [
      tagged("paths", [...listing].join("\n")),
      ...files,
      tagged("settings-that-cannot-change", JSON.stringify(own)),
      ...rounds.map((round, at) => tagged("attempt", attemptText(round, at === rounds.length - 1))),
    ].join("\n\n"),
    schema: Reply,
    replyCharacters: 1500,
    problems: (reply) => problemsOf(settingsIn(reply), own),
  };
}

function attemptText({ settings, proof }: Round, withLog: boolean): string {
  const failure = mainFailure(proof);
  const outcome = failure
    ? `The commit that changes ${proof.candidate?.split.tests.slice(0, 5).join(", ")} ${REASONS[failure.reason]}. ${failure.detail} ${failure.error ?? ""}`
    : "No commit was found that changes both code and tests, since the language or the tests were not recognised.";
  const log = withLog ? (failure?.log ?? "") : "";
  const half = MOST.log / 2;
  const cut = log.length > MOST.log ? `${log.slice(0, half)}\n…\n${log.slice(-half)}` : log;
  return [`Settings: ${JSON.stringify(settings)}`, outcome, cut].join("\n").trim();
}

/** A reply as mergerate.yaml would have it. */
export function settingsIn({ env, services, ...plain }: Reply): Settings {
  const given = (fields: object): Settings =>
    Object.fromEntries(
      Object.entries(fields).filter(
        ([, value]) => value !== null && (typeof value !== "object" || Object.keys(value).length > 0),
      ),
    );
  return given({
    ...plain,
    env: Object.fromEntries((env ?? []).map(({ name, value }) => [name, value])),
    services: Object.fromEntries((services ?? []).map((service) => [service.kind, given(service)])),
  });
}

/** Those of the user's settings that a model could otherwise set. */
export function ownSettings(config: Config, inFile: Settings): Settings {
  const isSet = ([key, value]: [string, unknown]): boolean =>
    key in FIELDS && (key in inFile || typeof value === "string" || Object.keys(value ?? {}).length > 0);
  return Object.fromEntries(Object.entries(config).filter(isSet));
}

function problemsOf(settings: Settings, own: Settings): string[] {
  if (Object.keys(settings).length === 0) return ["It sets nothing."];
  const issues = RepositorySettings.safeParse(settings).error?.issues ?? [];
  const differs = (ours: unknown, theirs: unknown): boolean =>
    theirs !== undefined && JSON.stringify(ours) !== JSON.stringify(theirs);
  const changed = Object.entries(settings).flatMap(([key, value]) => {
    const theirs = own[key];
    if (!isRecord(value) || !isRecord(theirs)) return differs(value, theirs) ? key : [];
    return Object.keys(value).flatMap((name) => (differs(value[name], theirs[name]) ? `${key}.${name}` : []));
  });
  const names = Object.keys(settings.env ?? {}).filter((name) => !/^[A-Za-z_]\w*$/.test(name));
  return [
    ...issues.map(({ path, message }) => `${path.join(".")}: ${message}.`),
    ...changed.map((key) => `The user has set ${key}, and it cannot change.`),
    ...names.map((name) => `${JSON.stringify(name)} cannot name a variable.`),
  ];
}
