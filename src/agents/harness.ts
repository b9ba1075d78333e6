import type { Hook } from "../domain/agent-setup.js";
import type { Api } from "../domain/provider.js";

/** What a harness is asked to do. */
export interface Order {
  request: string;
  model: string;
  effort: string | undefined;
  /** The user's further arguments. */
  flags: string[];
  api: Api;
  /** The provider is the API's own maker. */
  firstParty: boolean;
  /** With OpenAI's API, whether to speak chat, which is all that other providers are sure to, or else Responses. */
  chat: boolean;
  /** A cloud serves the model. */
  cloud: boolean;
  /** The program's. */
  version: string | undefined;
  /** MCP servers to start, with whichever of the harness's own options the repository gave them. */
  servers: { name: string; command: string; args: string[]; options: object }[];
  hooks: Hook[];
  /** Those, or any of the repository's. */
  hasHooks: boolean;
  /** The repository has settings or skills for this harness. They have been sifted, and are to be loaded. */
  trusted: boolean;
  /** The gateway's address, without `/v1`. */
  url: string;
}

/** A path in the agent's fresh HOME, whose place only the sandbox knows. */
export interface InHome {
  inHome: string;
}

/** How to start a program. */
export interface Launch {
  args: (string | InHome)[];
  env?: Record<string, string | InHome>;
  /** Written into HOME first. */
  files?: Record<string, string>;
  stdin: string;
  /** Where in HOME to save `stdin`, for a program that reads its request from a file. */
  stdinFile?: string;
  /** The program is a Python script, which must not import the project's packages in place of its own. */
  python?: boolean;
  /** For a fault that few trials meet. It is outside the fingerprint, so that the others are not bought again. */
  workaround?: Pick<Launch, "env" | "files">;
}

/** A file of the repository that holds settings for a harness. Keys are globs, with `/` between levels. */
export interface SettingsFile {
  /** A glob, as git takes them. */
  path: string;
  /** The key of its MCP servers. */
  servers?: string;
  /** Keys that could redirect model calls, turn on web tools or need the network. */
  overruled?: string[];
  /** Keys that give way to an agent's own `effort`. */
  effort?: string[];
}

export interface Release {
  from: "npm" | "pip";
  name: string;
}

/** A coding agent's program. An adapter only describes it: `runAgent` acts. */
export interface Harness {
  name: string;
  /** Its name on PATH. */
  program: string;
  /** What makes it print its version, if not `--version`. */
  versionFlag?: string;
  /** Other programs that it cannot do without, each with the package that brings it. */
  needs?: Record<string, string>;
  /** Where a pinned version comes from. Absent for the harness that is part of mergerate. */
  release?: Release;
  /** The package of a version, where that has changed. */
  packageOf?(version: string): string;
  /** The Pythons that can install it, where the newest cannot. */
  pythons?: string[];
  /** The APIs that it speaks, its usual one first. */
  apis: [Api, ...Api[]];
  /** The instructions file that it reads from the repository's root. One that reads none gets them in its request. */
  instructions?: string;
  /** All that it reads of a repository. The skills that an agent names go in the first folder of `skills`. */
  reads?: { instructions?: string[]; skills?: string[]; settings?: SettingsFile[]; folders?: string[] };
  /** What its launch can be given. */
  takes?: ("mcpServers" | "hooks")[];
  /** What it leaves in the workspace for its own use, to keep out of the patch. */
  debris?: string[];
  /** The reasoning efforts that it takes. */
  efforts: string[];
  /** A cap that is part of the harness. The lower of this and the run's applies. */
  stepCap?: number;
  launch(order: Order): Launch;
  /** What in its output shows that it lacked its tools, though it went on. */
  brokenBy?: RegExp;
  /** The cost in US dollars that it claims, to check ours against. */
  reportedCost?(stdout: string): number | undefined;
}

/** Stands in for every key inside the sandbox. The gateway ignores it. */
export const DUMMY_KEY = "mergerate-dummy";

/** The gateway holds a call while its provider is down, so a harness must be this patient. */
export const CALL_TIMEOUT_MS = 3_600_000;

/** Every harness gives an MCP server this long to start, as trials share a busy machine. */
export const SERVER_START_SECONDS = 120;
