import picomatch from "picomatch";
import type { FileRole, Toolchain } from "./toolchain.js";

export interface Role {
  role: FileRole;
  /** Absent when a glob decided. */
  toolchain?: Toolchain;
}

/** Says what a path is for, or undefined for documentation and the like. */
export type RoleOf = (path: string) => Role | undefined;

/** Where toolchains disagree, the earlier role wins, so that a test stays protected. */
const PRECEDENCE: FileRole[] = ["test", "test-config", "mixed", "manifest", "source"];
/** These folders are the name of a package, in which `test` or `spec` is a word like any other. */
const JVM_PACKAGE = /(?<=(^|\/)src\/main\/(java|kotlin|scala|groovy|resources|webapp)\/).*\//;

/** Goes by names alone. `shippedAmong` looks inside the files that are named as tests. */
export function roleFinder(toolchains: Toolchain[], testGlobs: string[]): RoleOf {
  const matchesGlob = picomatch(testGlobs, { dot: true });
  return (path) => {
    if (matchesGlob(path)) return { role: "test" };
    const withoutPackage = path.replace(JVM_PACKAGE, "");
    const claims = toolchains.map((toolchain) => toolchain.roleOf(withoutPackage));
    const role = PRECEDENCE.find((candidate) => claims.includes(candidate));
    const toolchain = toolchains[claims.indexOf(role)];
    return role && toolchain && { role, toolchain };
  };
}
