import { InputError } from "../domain/errors.js";
import type { Labels } from "../exchange/format.js";
import { FORMATS } from "../exchange/formats.js";
import { Source } from "../formats/files/source.js";
import type { CommonOptions } from "../project/context.js";
import { openAlone } from "../project/open.js";
import type { Exchanged } from "./export.js";

export interface ImportOptions extends CommonOptions, Labels {
  /** A file or a folder. Its format is told by its content. */
  path: string;
}

const LABELS = ["agent", "request", "attempt"] as const;

export async function importFrom(options: ImportOptions): Promise<Exchanged> {
  using project = await openAlone(options);
  const source = Source.open(options.path, project.directory);
  using _lock = project.store.lock();
  for (const { name, importer } of FORMATS) {
    if (!importer || !(await importer.recognises(source))) continue;
    const label = LABELS.find((key) => options[key] !== undefined);
    if (label && !importer.takesLabels)
      throw new InputError(
        `--${label} describes predictions, and ${JSON.stringify(options.path)} is ${name}.`,
        "Leave it out.",
      );
    return { format: name, path: source.path, counts: await importer.read(project, source, options) };
  }
  const content = await source.content();
  if (content.kind === "text" && content.text.trim() === "")
    throw new InputError(`${JSON.stringify(options.path)} is empty.`, "Save or copy it again.");
  const readable = FORMATS.flatMap(({ name, importer }) => (importer ? name : []));
  throw new InputError(
    `${JSON.stringify(options.path)} holds nothing that can be imported.`,
    `The formats are: ${readable.join(", ")}. To analyse results, use \`mergerate audit\`.`,
  );
}
