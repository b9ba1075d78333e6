import { posix } from "node:path";
import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith } from "../folders.js";
import { TEST_SOURCE } from "./sources.js";

const Text = z.string().optional().catch(undefined);
const Modules = z.object({ module: z.array(z.string()) }).catch({ module: [] });
const Profile = z.object({ modules: Modules }).catch({ modules: { module: [] } });
/** The parts of pom.xml that we read. An empty or malformed element counts as absent. */
const Pom = z.object({
  project: z.object({
    groupId: Text,
    artifactId: Text,
    version: Text,
    parent: z.object({ groupId: Text, version: Text }).optional().catch(undefined),
    modules: Modules,
    profiles: z.object({ profile: z.array(Profile) }).catch({ profile: [] }),
  }),
});
type Project = z.infer<typeof Pom>["project"];

/** The modules that hold a path, nearest first. A pom.xml among a test's resources is no module. */
export function modulesAbove(path: string, tree: Snapshot): string[] {
  return foldersWith(["pom.xml"], path, tree).filter((folder) => !TEST_SOURCE.test(`${folder}/`));
}

/** The outermost build that lists the module, and the folders of all its modules, its own included. */
export async function reactorOf(
  module: string,
  tree: Snapshot,
): Promise<{ root: string; members: Set<string> }> {
  for (const root of modulesAbove(posix.join(module, "pom.xml"), tree).toReversed()) {
    const members = new Set([root]);
    for (const member of members) {
      for (const name of listedModules(await projectIn(member, tree))) {
        const folder = posix.join(member, name.replace(/(^|\/)pom\.xml$/, ""), ".");
        if (tree.files.has(posix.join(folder, "pom.xml"))) members.add(folder);
      }
    }
    if (members.has(module)) return { root, members };
  }
  return { root: module, members: new Set([module]) };
}

/** Where a Maven repository would keep the module at its present version. */
export async function artifactFolder(module: string, tree: Snapshot): Promise<string | undefined> {
  const project = await projectIn(module, tree);
  const group = project?.groupId ?? project?.parent?.groupId ?? "";
  const version = project?.version ?? project?.parent?.version ?? "";
  const parts = [...group.split("."), project?.artifactId ?? "", version];
  const isLiteral = parts.every((part) => /^\w[\w.+-]*$/.test(part));
  return isLiteral ? parts.join("/") : undefined;
}

export async function ownVersion(module: string, tree: Snapshot): Promise<string | undefined> {
  return (await projectIn(module, tree))?.version;
}

function listedModules(project: Project | undefined): string[] {
  if (!project) return [];
  return [project, ...project.profiles.profile].flatMap(({ modules }) => modules.module);
}

/** Undefined for a broken file, of which Maven will say more. */
async function projectIn(module: string, tree: Snapshot): Promise<Project | undefined> {
  const text = (await tree.read(posix.join(module, "pom.xml"))) ?? "";
  const parser = new XMLParser({
    parseTagValue: false,
    isArray: (name) => ["module", "profile"].includes(name),
  });
  try {
    return Pom.parse(parser.parse(text)).project;
  } catch {
    return undefined;
  }
}
