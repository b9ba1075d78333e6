import { Lender } from "../lending/lender.js";
import type { SandboxNeeds } from "../needs.js";
import type { Sandbox } from "../sandbox.js";
import { firstThatWorks } from "../try-out.js";
import { SandboxRuntime } from "./runtime.js";

export function startRuntime(needs: SandboxNeeds): Promise<Sandbox> {
  return firstThatWorks([new SandboxRuntime(needs.env, needs.scratch, new Lender(needs))], needs.scratch);
}
