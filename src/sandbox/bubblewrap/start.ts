import { existsSync, readFileSync } from "node:fs";
import which from "which";
import { isDiskFull, MergerateError, messageOf } from "../../domain/errors.js";
import { Lender } from "../lending/lender.js";
import type { SandboxNeeds } from "../needs.js";
import type { Sandbox } from "../sandbox.js";
import { firstThatWorks } from "../try-out.js";
import { SYSTEM_PATH } from "../variables.js";
import { Bubblewrap } from "./bubblewrap.js";
import { OVERLAY_METHODS } from "./overlays.js";

const APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/** Bubblewrap with the best kind of overlay that works on this machine, found by trying each. */
export async function startBubblewrap(needs: SandboxNeeds): Promise<Sandbox> {
  const { env, scratch } = needs;
  const parts = { env, scratch, lender: new Lender(needs) };
  const program = await which("bwrap", { path: [env.PATH, ...SYSTEM_PATH].join(":"), nothrow: true });
  if (!program) {
    throw new MergerateError(
      "It is not installed.",
      "Install it: `sudo apt-get install bubblewrap`, or the same package with dnf, pacman or apk.",
    );
  }
  // A missing git is no fault of bubblewrap's.
  await parts.lender.lend([]);
  const variants = OVERLAY_METHODS.map((overlays) => new Bubblewrap({ ...parts, program, overlays }));
  return firstThatWorks(variants, scratch).catch((error: unknown) => {
    throw isDiskFull(error) ? error : new MergerateError(messageOf(error), remedy(program));
  });
}

function remedy(program: string): string {
  if (existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, "utf8").trim() === "1") {
    return [
      "AppArmor keeps user namespaces from it, as on Ubuntu 24.04 and later. Allow them for bubblewrap alone:",
      `  echo 'abi <abi/4.0>, profile bwrap ${program} flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap`,
      "  sudo apparmor_parser -r /etc/apparmor.d/bwrap",
    ].join("\n");
  }
  return "It needs user namespaces: check that `sysctl user.max_user_namespaces` is above 0. Inside a container, docs/security.md gives the options that allow them.";
}
