import type { Step } from "../domain/recipe.js";
import type { Detection } from "./toolchain.js";

/** The `otherBuilds` of several detections that share a tree. One that has run out of them keeps its first build. */
export function alternativeBuilds(parts: Detection[]): Step[][] {
  const attempts = Math.max(0, ...parts.map(({ otherBuilds = [] }) => otherBuilds.length));
  return Array.from({ length: attempts }, (_, at) =>
    parts.flatMap((part) => part.otherBuilds?.[at] ?? part.build),
  );
}
