import { MergerateError } from "../domain/errors.js";
import { remember } from "../domain/remember.js";
import { type Started, startBackEnd } from "./back-ends.js";
import type { SandboxNeeds } from "./needs.js";
import { proveIsolation } from "./proof/prove-isolation.js";
import type { Sandbox } from "./sandbox.js";

/** A sandbox whose isolation has just been proven. A task that brings an image gets a container in any case. */
export async function chooseSandbox(needs: SandboxNeeds): Promise<Sandbox> {
  const { sandbox } = await startProven(needs);
  if (sandbox.hasImages) return sandbox;
  const containers = new Map<string, Promise<Started>>();
  return {
    identity: sandbox.identity,
    privateLoopback: sandbox.privateLoopback,
    hasImages: false,
    async open(spec) {
      const { image } = spec;
      if (image === undefined) return sandbox.open(spec);
      const config = { ...needs.config, sandbox: "auto" as const, image };
      return (await remember(containers, image, () => startProven({ ...needs, config }))).sandbox.open(spec);
    },
  };
}

async function startProven(needs: SandboxNeeds): Promise<Started> {
  const started = await startBackEnd(needs);
  const broken = (await proveIsolation(started.sandbox, needs)).filter(({ outcome }) => outcome === "broken");
  if (broken.length === 0) return started;
  throw new MergerateError(
    [
      `The ${started.name} sandbox does not isolate, so nothing was run. These do not hold:`,
      ...broken.map(({ claim, detail }) => `${claim}: ${detail}`),
    ].join("\n"),
    "Set `sandbox` in your own configuration to another back end; docs/security.md lists them.",
  );
}
