import { z } from "zod";
import { isDiskFull } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { INSIDE } from "../domain/inside.js";
import { Limits } from "../domain/limits.js";
import type { Mount } from "../sandbox/sandbox.js";
import { runOffline } from "./offline.js";
import type { WorkspacePorts } from "./ports.js";
import type { Staging } from "./staging.js";
import { describeExit } from "./step-log.js";

const STAGING_INSIDE = "/mergerate/staging";
const CAPTURE_SECONDS = 300;
const MOST_NAMED = 10;

export interface TreeToCapture {
  tree: string;
  staging: Staging;
  image: string | undefined;
  /** Paths that are never part of a patch, such as dependency folders. */
  passedOver: string[];
}

/**
 * Brings our index up to date with a tree that cannot be trusted. Git runs in a sandbox of its own, on our git
 * folder and never the tree's. Returns notes on what was left out.
 */
export async function stageTree(
  { tree, staging, image, passedOver }: TreeToCapture,
  ports: WorkspacePorts,
): Promise<string[]> {
  const mounts: Mount[] = [
    { source: tree, target: INSIDE.workspace, mode: "write" },
    { source: staging.folder, target: STAGING_INSIDE, mode: "write" },
  ];
  const { stdout, stderr, ...exit } = await runOffline(
    { image, tools: [], mounts },
    {
      argv: ["node", `${INSIDE.programs}/capture.mjs`, ...passedOver],
      cwd: INSIDE.workspace,
      env: { GIT_DIR: STAGING_INSIDE, GIT_WORK_TREE: INSIDE.workspace, GIT_CONFIG_NOSYSTEM: "1" },
      timeoutSeconds: CAPTURE_SECONDS,
    },
    // The agent's work is paid for, and counts though it ended just past a limit or the run is being interrupted.
    { sandbox: ports.sandbox, limits: Limits.parse({ diskMb: Number.MAX_SAFE_INTEGER }), signal: undefined },
  );
  if (exit.code !== 0) {
    if (isDiskFull(stderr)) throw new Error("No space left on device, while capturing a patch");
    throw new Error(`The patch could not be captured (${describeExit(exit)}): ${stderr.slice(0, 1000)}`);
  }
  const leftOut = z.array(z.string()).parse(JSON.parse(stdout));
  if (leftOut.length === 0) return [];
  const names = leftOut.slice(0, MOST_NAMED).join(", ") + (leftOut.length > MOST_NAMED ? ", ..." : "");
  return [`Left out of the patch for size: ${counted(leftOut.length, "file")} (${names}).`];
}
