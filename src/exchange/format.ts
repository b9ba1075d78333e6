import type { Source } from "../formats/files/source.js";
import type { Member } from "../project/project.js";

/** How many of each thing, by its name in the singular, such as `{ task: 12 }`. */
export type Counts = Record<string, number>;

/** What to export. Without a list, everything is. */
export interface ExportSelection {
  tasks?: string[] | undefined;
  /** Variants of the request. The default is `original` and those that have been run. */
  requests?: string[] | undefined;
  agents?: string[] | undefined;
}

/** What predictions are, in place of what their rows say. */
export interface Labels {
  agent?: string | undefined;
  /** The variant of the request that the agent was given. */
  request?: string | undefined;
  attempt?: number | undefined;
}

/** Another tool's files. One that is only written has no `importer`. */
export interface ExchangeFormat {
  name: string;
  /** `path` does not exist yet. Make a file or a folder there; it reaches its place only if this succeeds. */
  export(project: Member, path: string, selection: ExportSelection): Promise<Counts>;
  importer?: {
    takesLabels?: boolean;
    /** By its content. */
    recognises(source: Source): Promise<boolean>;
    /** The store is locked meanwhile. Check every row before storing any, so that a bad row changes nothing. */
    read(project: Member, source: Source, labels: Labels): Promise<Counts>;
  };
}
