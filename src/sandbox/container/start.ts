import { cp } from "node:fs/promises";
import { packagePath } from "../../files/package-root.js";
import type { SandboxNeeds } from "../needs.js";
import type { Sandbox } from "../sandbox.js";
import { firstThatWorks } from "../try-out.js";
import { Containers } from "./containers.js";
import { type BaseImage, devcontainerImage } from "./devcontainer.js";
import { DEFAULT_IMAGE } from "./dockerfile.js";
import { Engine, type EngineName } from "./engine.js";
import { Images } from "./images.js";

export async function startContainers(name: EngineName, needs: SandboxNeeds): Promise<Sandbox> {
  const { env, scratch, signal, emit = () => {} } = needs;
  const engine = await Engine.find(name, env, signal);
  const images = new Images(engine, scratch, emit, needs.languages);
  const base = baseImage(needs);
  await images.holding(base, []);
  const identity = `${name} ${await images.base(base)}`;
  const { path: programs } = await scratch.folder("programs");
  await cp(packagePath("dist", "inside"), programs, { recursive: true });
  const hasOverlays = name === "podman" && process.platform === "linux";
  const variants = (hasOverlays ? [false, true] : [true]).map(
    (copies) => new Containers({ engine, images, base, identity, copies, programs, scratch }),
  );
  return firstThatWorks(variants, scratch);
}

function baseImage({ config, root }: SandboxNeeds): BaseImage {
  if (config.image === "default") return { name: DEFAULT_IMAGE };
  if (config.image !== undefined) return { name: config.image };
  return (root === undefined ? undefined : devcontainerImage(root)) ?? { name: DEFAULT_IMAGE };
}
