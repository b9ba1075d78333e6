import type { BuiltInService } from "../../domain/service.js";
import type { SystemPackage } from "../system-packages.js";

/** A service, with its port settled. */
export type ServiceWithPort = BuiltInService & { port: number };

/** One start of a server, inside a sandbox. */
export interface Instance extends ServiceWithPort {
  /** The real path of the server's program. */
  program: string;
  address: string;
  data: string;
  /** Holds `data` and the other files of this start. A socket is put there by `..`, since its path must be short. */
  temporary: string;
}

/** How a server's first data is made. Each rejects with the program's output if it fails. */
export interface Runner {
  run(argv: string[]): Promise<string>;
  /** Starts the server with further options, does `work` once it is ready, and shuts it down. */
  whileUp(options: string[], work?: () => Promise<unknown>): Promise<void>;
}

/** One kind of server. Its user may do anything, so that tests can make databases of their own. */
export interface Server {
  title: string;
  port: number;
  /** Its program's names, best first. */
  programs: string[];
  /** Where packages put it, if not on PATH. A `*` stands for a version. */
  folders: string[];
  /** Programs that are lent with it, for set-up steps and agents. */
  clients: string[];
  packages: SystemPackage;
  /** Finds it in a `start` command. */
  sign: RegExp;
  create(instance: Instance, runner: Runner): Promise<void>;
  options(instance: Instance): string[];
  /** What it logs once it takes connections. */
  ready: RegExp;
  stopSignal: NodeJS.Signals;
  /** Its socket in `temporary`, and the paths at which clients look for it when they are given no host. */
  socket?(port: number): { name: string; usualPaths: string[] };
  /** The official image, and how that one and those built on it are told the settings. */
  container(settings: ServiceWithPort): {
    image: string;
    data: string;
    env: Record<string, string>;
    options: string[];
  };
}
