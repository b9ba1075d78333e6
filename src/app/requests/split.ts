import { InputError } from "../../domain/errors.js";
import type { Field, Split } from "../../domain/family.js";
import { type RequestColumns, readRequests } from "../../formats/request-table.js";
import { type CommonOptions, contextOf } from "../../project/context.js";
import { openAlone } from "../../project/open.js";
import { Catalogue } from "../../requests/catalogue.js";
import { splitRequest } from "../../requests/split/split.js";

export interface SplitOptions extends CommonOptions, RequestColumns {
  /** A table of ids and texts. Without it, this repository's tasks. */
  file?: string | undefined;
}

export interface SplitRequests {
  /** `written` names the fields that `requests build` had a model write. */
  families: (Split & { id: string; written: Field[] })[];
}

export async function splitRequests(options: SplitOptions = {}): Promise<SplitRequests> {
  if (options.file !== undefined) {
    const requests = await readRequests(options.file, contextOf(options).directory, options);
    return { families: requests.map(({ id, text }) => ({ id, ...splitRequest(text), written: [] })) };
  }
  using project = await openAlone(options);
  const families = new Catalogue(project.store).all();
  if (families.length === 0)
    throw new InputError(
      "There are no tasks yet.",
      "Run `mergerate mine` first, or give a file of requests.",
    );
  return { families: families.map(({ id, type, fields, written }) => ({ id, type, fields, written })) };
}
