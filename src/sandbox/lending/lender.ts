import { existsSync, realpathSync } from "node:fs";
import { symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { remember } from "../../domain/remember.js";
import { MissingTool } from "../missing-tool.js";
import type { SandboxNeeds } from "../needs.js";
import { isWithin, realPaths } from "../paths.js";
import { type Installation, installationOf } from "./installation.js";
import { locate } from "./locate.js";
import { globalPackages } from "./python-packages.js";
import { SYSTEM_SECRETS, systemPaths } from "./system.js";

/** What a box may read of the host. Where a shown and a hidden path are nested, the inner one decides. */
export interface Loan {
  shown: string[];
  hidden: string[];
  /** A folder with a link to each tool. */
  links: string;
  /** Folders for PATH, after the links. */
  bins: string[];
}

type Tool = Installation & { program: string };

const ALWAYS = ["node", "git"];
const NODE_COMPANIONS = ["npm", "npx", "corepack"];

/** Finds the host's tools for back ends that have no image. Each is looked up once. */
export class Lender {
  private readonly tools = new Map<string, Promise<Tool | undefined>>();
  private readonly loans = new Map<string, Promise<Loan>>();

  constructor(
    private readonly needs: Pick<
      SandboxNeeds,
      "env" | "scratch" | "hidden" | "root" | "neighbours" | "languages"
    >,
  ) {}

  async lend(names: string[]): Promise<Loan> {
    const wanted = [...new Set([...ALWAYS, ...names])].filter((name) => name !== "sh");
    const loan = await remember(this.loans, wanted.join("\0"), () => this.gather(wanted));
    // The store or the cache may have come into being since the last box.
    return { ...loan, hidden: [...loan.hidden, ...realPaths(this.needs.hidden)] };
  }

  private async gather(wanted: string[]): Promise<Loan> {
    const tools = new Map<string, Tool>();
    const all: Tool[] = [];
    const pending = new Set([...wanted, ...(await this.nodeCompanions())]);
    for (const name of pending) {
      const tool = await this.find(name);
      if (!tool) throw new MissingTool(name);
      all.push(tool);
      if (!tools.has(basename(name))) tools.set(basename(name), tool);
      for (const interpreter of tool.interpreters) if (interpreter !== "sh") pending.add(interpreter);
    }
    const { path: links } = await this.needs.scratch.folder("tools");
    await Promise.all([...tools].map(([name, { program }]) => symlink(program, join(links, name))));
    const paths = all.flatMap((tool) => tool.paths);
    const python = globalPackages(["/usr", "/usr/local", ...paths]);
    const secrets = [...SYSTEM_SECRETS, ...python.folders, ...all.flatMap((tool) => tool.secrets)];
    return {
      shown: [...systemPaths(), ...paths, ...python.installers].filter((path) => existsSync(path)),
      hidden: realPaths(secrets.filter((path) => !paths.includes(path))),
      links,
      bins: [...new Set(all.flatMap((tool) => tool.bins))],
    };
  }

  private async nodeCompanions(): Promise<string[]> {
    const bin = dirname((await this.find("node"))?.program ?? "");
    return NODE_COMPANIONS.map((name) => join(bin, name)).filter((path) => existsSync(path));
  }

  private find(name: string): Promise<Tool | undefined> {
    return remember(this.tools, name, async () => {
      const ownNode = name === "node" ? realpathSync(process.execPath) : undefined;
      const folders = this.needs.env.PATH?.split(":").filter((folder) => !this.isProjectsOwn(folder));
      const program = (await locate(name, { ...this.needs.env, PATH: folders?.join(":") })) ?? ownNode;
      if (program === undefined) return undefined;
      const { paths, ...rest } = installationOf(program, this.needs.languages);
      return { program, paths: [program, ...paths.filter((path) => !this.isProjectsOwn(path))], ...rest };
    });
  }

  /** The repository's virtualenv and its linked packages hold today's code, fixes included. */
  private isProjectsOwn(path: string): boolean {
    const { root, neighbours = [] } = this.needs;
    const [real] = realPaths([path]);
    return realPaths(root === undefined ? neighbours : [root, ...neighbours]).some(
      (checkout) =>
        real !== undefined &&
        isWithin(checkout, real) &&
        !real.slice(checkout.length).includes("/node_modules/"),
    );
  }
}
