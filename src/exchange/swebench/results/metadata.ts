import { z } from "zod";
import { type Source, unreadable } from "../../../formats/files/source.js";

// Submitters write these files by hand, and a label that is out of shape is no reason to lose their results.
const Metadata = z
  .object({
    info: z
      .object({
        name: z.string().optional().catch(undefined),
        resolved: z.number().optional().catch(undefined),
      })
      .catch({}),
    tags: z
      .object({
        model: z.union([z.array(z.string()), z.string().transform((model) => [model])]).catch([]),
        agent: z.string().optional().catch(undefined),
        system: z.object({ attempts: z.coerce.string() }).optional().catch(undefined),
      })
      .catch({ model: [] }),
  })
  .catch({ info: {}, tags: { model: [] } });

/** A submission's metadata.yaml. Without one, nothing is known. */
export async function readMetadata(file: Source | undefined): Promise<z.infer<typeof Metadata>> {
  return Metadata.parse(file && (await readYaml(file)));
}

async function readYaml(file: Source): Promise<unknown> {
  const { parse } = await import("yaml");
  try {
    return parse(await file.text(), { uniqueKeys: false, logLevel: "error" });
  } catch (error) {
    throw unreadable(file.name, error);
  }
}
