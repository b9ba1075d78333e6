import { basename } from "node:path";
import type { Config } from "../config/schema.js";
import type { Repository } from "../git/repository.js";
import type { SpanningStore } from "../store/spanning/spanning-store.js";
import type { Store } from "../store/store.js";
import type { Context } from "./context.js";

/** What a command works on: a list of repositories, usually of one. Its store reads and writes as one. */
export type Project = Member | Folder;

interface Opened extends Context, Disposable {
  config: Config;
  store: Store;
  /** The ids of tasks whose commits git lost before the store could keep them. Only their results are left. */
  gone: ReadonlySet<string>;
}

/** A repository with its configuration and its store. Git and sandboxes work on one of these at a time. */
export interface Member extends Opened {
  repository: Repository;
  /** Absent where it is worked on alone. */
  inFolder?: {
    name: string;
    weight: number | undefined;
    /** The checkouts, git folders and stores of all the folder's repositories, which no sandbox may see. */
    offLimits: string[];
  };
}

/** The repositories that one mergerate.yaml lists. */
export interface Folder extends Opened {
  store: SpanningStore;
  members: Member[];
  absent: Absent[];
  /** Where that file lies, and the checkouts of all that it lists. */
  folder: { root: string; checkouts: string[] };
}

/** A listed repository that cannot be opened. */
export interface Absent {
  name: string;
  path: string;
  weight: number | undefined;
  problem: string;
}

export function isFolder(project: Project): project is Folder {
  return "members" in project;
}

export function membersOf(project: Project): Member[] {
  return isFolder(project) ? project.members : [project];
}

/** The repository that a task comes from. */
export function memberOf(project: Project, task: string): Member {
  if (!isFolder(project)) return project;
  const home = project.store.of(task);
  const member = project.members.find(({ store }) => store === home);
  if (!member) throw new Error(`No repository holds the task ${task}.`);
  return member;
}

export function nameOf({ inFolder, repository }: Member): string {
  return inFolder?.name ?? basename(repository.root);
}

export function rootOf(project: Project): string {
  return isFolder(project) ? project.folder.root : project.repository.root;
}
