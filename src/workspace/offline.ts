import { Output, type Said } from "../sandbox/output.js";
import type { Box, BoxSpec, Command, Exit } from "../sandbox/sandbox.js";
import type { InstallPorts } from "./install-ports.js";

export type Contents = Pick<BoxSpec, "image" | "tools" | "mounts">;
type Ports = Pick<InstallPorts, "sandbox" | "limits" | "signal">;

/** Whether a box takes its programs from an image, and not from the host. */
export function usesImages(image: string | undefined, { sandbox }: Ports): boolean {
  return sandbox.hasImages || image !== undefined;
}

export function openOffline({ image, tools, mounts }: Contents, { sandbox, limits }: Ports): Promise<Box> {
  return sandbox.open({ image, tools, mounts, network: { mode: "none" }, limits });
}

/** Runs one command in an offline box of its own. */
export async function runOffline(
  contents: Contents,
  command: Omit<Command, "onOutput" | "signal">,
  ports: Ports,
): Promise<Exit & Said> {
  await using box = await openOffline(contents, ports);
  const output = new Output();
  const exit = await box.run({ ...command, onOutput: output.add, signal: ports.signal });
  return { ...exit, ...output.read() };
}
