import { z } from "zod";
import { jsonObject } from "../json.js";

const Texts = z.record(z.string(), z.string()).catch({});

/** The keys of package.json that we read. A malformed key counts as absent, and the others are kept. */
export const Manifest = z.looseObject({
  name: z.string().optional().catch(undefined),
  main: z.string().optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
  repository: z
    .union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)])
    .optional()
    .catch(undefined),
  scripts: Texts,
  dependencies: Texts,
  devDependencies: Texts,
  optionalDependencies: Texts,
  peerDependencies: Texts,
  bin: z.union([z.string().transform((path) => ({ bin: path })), Texts]),
  workspaces: z
    .union([z.array(z.string()), z.object({ packages: z.array(z.string()) }).transform((it) => it.packages)])
    .catch([]),
});
export type Manifest = z.infer<typeof Manifest>;

export function parseManifest(text: string | undefined): Manifest | undefined {
  return Manifest.safeParse(jsonObject(text)).data;
}

/** Every package that the manifest asks for, with its range. */
export function requirements(manifest: Manifest): Record<string, string> {
  return {
    ...manifest.peerDependencies,
    ...manifest.optionalDependencies,
    ...manifest.dependencies,
    ...manifest.devDependencies,
  };
}
