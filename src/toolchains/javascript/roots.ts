import type { Step } from "../../domain/recipe.js";
import { alternativeBuilds } from "../builds.js";
import { oneInstall } from "../one-install.js";
import type { Detection } from "../toolchain.js";
import { withProgramsOf } from "./programs.js";

/** What was detected for the packages under one lockfile. */
export interface RootDetection {
  root: string;
  detection: Detection;
}

/** For a change with tests under several lockfiles, as in `client/` and `server/`. */
export function combined(roots: RootDetection[]): Detection {
  const parts = roots.map(withOwnProgramsFirst);
  return {
    dependencies: oneInstall(
      "javascript",
      parts.map(({ dependencies }) => dependencies),
    ),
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
