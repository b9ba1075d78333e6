import { digest } from "../../domain/digest.js";
import type { DependencySet, Step } from "../../domain/recipe.js";
import { alternativeBuilds } from "../builds.js";
import { quoted } from "../shell.js";
import type { Detection } from "../toolchain.js";
import { withProgramsOf } from "./programs.js";

/** What was detected for the packages under one lockfile. */
export interface RootDetection {
  root: string;
  detection: Detection;
}

/** For a change with tests under several lockfiles, as in `client/` and `server/`. A toolchain has one install. */
export function combined(roots: RootDetection[]): Detection {
  const parts = roots.map(withOwnProgramsFirst);
  return {
    dependencies: oneInstall(parts.map(({ dependencies }) => dependencies)),
    tooling: parts.flatMap(({ tooling = [] }) => tooling),
    build: parts.flatMap(({ build }) => build),
    otherBuilds: alternativeBuilds(parts),
    changedSuites: parts.flatMap(({ changedSuites }) => changedSuites),
    otherSuites: parts.flatMap(({ otherSuites }) => otherSuites),
    testPaths: parts.flatMap(({ testPaths }) => testPaths),
    usesTestCommand: parts.some(({ usesTestCommand }) => usesTestCommand),
  };
}

/** Every root's programs are on PATH, and two roots may have different versions of one. */
function withOwnProgramsFirst({ root, detection }: RootDetection): Detection {
  const own = <Kind extends Step>(steps: Kind[] = []): Kind[] =>
    steps.map((step) => ({ ...step, command: withProgramsOf(root, step) }));
  return {
    ...detection,
    build: own(detection.build),
    otherBuilds: (detection.otherBuilds ?? []).map(own),
    changedSuites: own(detection.changedSuites),
    otherSuites: own(detection.otherSuites),
  };
}

function oneInstall(sets: DependencySet[]): DependencySet {
  const inventories = sets.flatMap(({ inventory }) =>
    inventory ? [`(cd ${quoted(inventory.cwd)} && ${inventory.command})`] : [],
  );
  return {
    toolchain: "javascript",
    key: digest(sets.map(({ key, folders }) => [key, folders])),
    tools: [...new Set(sets.flatMap(({ tools }) => tools))],
    files: Object.assign({}, ...sets.map(({ files }) => files)),
    install: sets.flatMap(({ install }) => install),
    inventory: { command: inventories.join("; "), cwd: "." },
    folders: [...new Set(sets.flatMap(({ folders }) => folders))],
    env: Object.assign({}, ...sets.map(({ env }) => env)),
    path: [...new Set(sets.flatMap(({ path }) => path))],
    offlineEnv: Object.assign({}, ...sets.map(({ offlineEnv }) => offlineEnv)),
  };
}
