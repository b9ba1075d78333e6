export const FILE_MODE = {
  file: "100644",
  executable: "100755",
  symlink: "120000",
  submodule: "160000",
} as const;

export interface TreeEntry {
  mode: string;
  blob: string;
}

/** The files of one commit, read from git objects with no checkout. */
export interface Snapshot {
  commit: string;
  files: ReadonlyMap<string, TreeEntry>;
  /** The file's text, or undefined where the commit has no such file. */
  read(path: string): Promise<string | undefined>;
}
