import { posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Step, Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { checkOf } from "../checks.js";
import { BASE_MANIFESTS, blobsOf, forBase, pathsWithin } from "../folders.js";
import { quoted } from "../shell.js";
import { flagsIn, statedCall } from "../stated-calls.js";
import type { Change, Detection } from "../toolchain.js";
import { artifactFolder, modulesAbove, ownVersion, reactorOf } from "./poms.js";
import { CODE, placeholderSources, TEST_SOURCE, testClasses, withReportsFrom } from "./sources.js";

const REPOSITORY = `${toolchainHome("jvm")}/repository`;

/** Checks that builds run on the way to their tests, and that say nothing about behaviour. */
const SKIPPED_CHECKS = [
  "animal.sniffer.skip",
  "checkstyle.skip",
  "enforcer.skip",
  "fmt.skip",
  "formatter.skip",
  "impsort.skip",
  "jacoco.skip",
  "license.skip",
  "pmd.skip",
  "prettier.skip",
  "rat.skip",
  "spotbugs.skip",
  "spotless.check.skip",
  "spring-javaformat.skip",
  "maven.gitcommitid.skip",
  "maven.buildNumber.skip",
];
const MAVEN = [
  "mvn -B -q",
  ...SKIPPED_CHECKS.map((name) => `-D${name}=true`),
  "-DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false -Dmaven.test.failure.ignore=true",
].join(" ");

/** The part of a Maven build that a change needs. */
interface Build {
  /** Where Maven starts. */
  root: string;
  /** The folders of all the modules that the root lists. */
  members: Set<string>;
  /** Those of them in which the change has code or tests. */
  touched: string[];
}

/** Where Maven starts in order to build a file. */
export async function mavenRootOf(path: string, tree: Snapshot): Promise<string | undefined> {
  const [module] = modulesAbove(path, tree);
  return module === undefined ? undefined : (await reactorOf(module, tree)).root;
}

export async function detectMaven(change: Change, root: string, tests: string[]): Promise<Detection> {
  const tree = change.after;
  const moduleOf = (path: string): string[] => modulesAbove(path, tree).slice(0, 1);
  const { members } = await reactorOf(root, tree);
  const modulesOf = (paths: string[]): string[] =>
    [...new Set(paths.flatMap(moduleOf))].filter((module) => members.has(module)).sort();
  const touched = modulesOf([...tests, ...change.paths.filter((path) => CODE.test(path))]);

  // `test` builds the modules that these depend on from source, and installs nothing.
  const offline = (modules: string[], phase: string): string =>
    `${mavenFor(modules, root)} -o --fail-at-end ${quoted(...statedProperties(change, root), phase)}`;
  const tested = modulesOf(tests);
  const run = offline(tested, "test");
  const untested = touched.filter((module) => !tested.includes(module));
  const compiles = checkOf(
    { command: offline(untested, "test-compile"), cwd: root },
    `compiling ${untested.join(", ")}`,
  );
  const suite = (command: string): Suite => ({
    runner: "surefire",
    command: withReportsFrom("surefire-reports", command),
    cwd: root,
  });
  const classes = await testClasses(tests, tree);
  const named = classes.length > 0;
  return {
    dependencies: await dependenciesOf({ root, members, touched }, change),
    build: [],
    changedSuites: [suite(named ? `${run} ${quoted(`-Dtest=${classes.join(",")}`)}` : run)],
    otherSuites: [...(named ? [suite(run)] : []), ...(untested.length > 0 ? [compiles] : [])],
    testPaths: [],
  };
}

/** The project's own properties in CI's call, such as a Spring profile. Those of Maven and its plugins stay ours. */
function statedProperties(change: Change, root: string): string[] {
  const words = statedCall(change, /^mvnw?\b/, root)?.words ?? [];
  return flagsIn(words, (flag) => flag === "-D")
    .map((flag) => flag.join(""))
    .filter((flag) =>
      /^-D(?!maven|surefire|failsafe|sonar|https?\.|style|org\.slf4j|(it\.)?test=|groups)/.test(flag),
    );
}

/** Maven, for some modules and those that they depend on. */
function mavenFor(modules: string[], root: string): string {
  const list = modules.map((module) => posix.relative(root, module) || ".").join(",");
  return `${MAVEN} -am -pl ${quoted(list)}`;
}

/** Only the touched modules are installed: in a large build, some other one needs a rare tool or repository. */
async function dependenciesOf(build: Build, { before, after }: Change): Promise<DependencySet> {
  const { root, touched } = build;
  // A module that no build lists may still have its parent further up.
  const top = modulesAbove(posix.join(root, "pom.xml"), after).at(-1) ?? root;
  const fixed = await identityOf(top, after);
  const base = await identityOf(top, before);
  const maven = mavenFor(touched, root);
  // Surefire fetches its JUnit provider only for a class that it would run, whatever the project's patterns are.
  const placeholders = `${maven} -Dtest=PlaceholderTest`;
  // A plugin that needs the real sources ends the lifecycle early, so the goals are then started one by one.
  const oneByOne = `${placeholders} --fail-never dependency:go-offline compiler:compile compiler:testCompile surefire:test`;
  // So does a check that dislikes the placeholders. Only without them does a failure say anything of the project.
  const removal = `find . -path ./${BASE_MANIFESTS} -prune -o -path '*/java/placeholder' -prune -exec rm -r {} +`;
  // A dependency that could not be fetched would be just as absent with the real sources.
  const unlessUnfetched = `echo "$said"; case $said in *'Could not resolve dependencies'*) false;; *) ${maven} validate;; esac`;
  const withoutThem = `${removal}; said=$(${maven} test 2>&1) || { ${unlessUnfetched}; }`;
  const fetch = `${placeholders} test || { ${oneByOne}; ${withoutThem}; }`;
  const files = skeletonOf(top, after, ".");
  const install: Step[] = [{ command: fetch, cwd: root }];
  if (fixed !== base) {
    Object.assign(files, skeletonOf(top, before, BASE_MANIFESTS));
    install.push(forBase(fetch, root));
  }
  install.push(await tidying(build.members.size > 1 ? [...build.members] : [], after));
  return {
    toolchain: "jvm",
    key: digest([root, fetch, fixed, base]),
    tools: ["java", "mvn"],
    files,
    install,
    inventory: { command: `cd "${REPOSITORY}" && find . -name '*.jar' | sort`, cwd: "." },
    folders: [],
    // Maven ends before the optimising compiler pays off. Without it frames are larger, and javac needs more stack.
    env: { MAVEN_OPTS: `-Dmaven.repo.local=${REPOSITORY} -XX:TieredStopAtLevel=1 -Xss32m` },
    path: [],
    offlineEnv: { MAVEN_ARGS: "--offline" },
  };
}

/** One build may have fetched what another one makes. */
export async function withoutReleasesOf(roots: string[], tree: Snapshot): Promise<Step> {
  const reactors = await Promise.all(roots.map((root) => reactorOf(root, tree)));
  return tidying(
    reactors.flatMap(({ members }) => [...members]),
    tree,
  );
}

/** A module whose skeleton did not build is fetched for its siblings, and that release may hold the fix. */
async function tidying(modules: string[], tree: Snapshot): Promise<Step> {
  const releases = await Promise.all(modules.map((module) => artifactFolder(module, tree)));
  const removals = releases.flatMap((folder) => (folder ? [`rm -rf "${REPOSITORY}/${folder}"`] : []));
  // Offline, Maven refuses what came from a mirror that its settings do not name, and tests get no settings.
  const forgetOrigins = `find "${REPOSITORY}" -name _remote.repositories -delete || true`;
  return { command: [...removals, forgetOrigins].join("; "), cwd: "." };
}

function buildFiles(top: string, tree: Snapshot): string[] {
  return pathsWithin(top, tree).filter(
    (path) => /(^|\/)(pom\.xml|\.mvn\/[^/]+)$/.test(path) && !TEST_SOURCE.test(path),
  );
}

function skeletonOf(top: string, tree: Snapshot, under: string): DependencySet["files"] {
  const paths = buildFiles(top, tree);
  const modules = paths
    .filter((path) => path.endsWith("pom.xml"))
    .map((path) => posix.join(under, posix.dirname(path)));
  return { ...blobsOf(paths, tree, under), ...placeholderSources(modules) };
}

/** The build files without the project's own version, which every release changes. */
async function identityOf(top: string, tree: Snapshot): Promise<string> {
  const version = `<version>${await ownVersion(top, tree)}</version>`;
  const texts: string[] = [];
  for (const path of buildFiles(top, tree)) {
    const text = (await tree.read(path)) ?? "";
    texts.push(path, text.replace(version, ""));
  }
  return digest(texts);
}
