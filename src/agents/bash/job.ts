import type { Api } from "../../domain/provider.js";

/** What the built-in agent reads on standard input. */
export interface BashJob {
  request: string;
  system: string;
  model: string;
  effort: string | undefined;
  dialect: Api | "chat";
  url: string;
  commandSeconds: number;
  /** Bytes of a command's output that the model sees, half from each end. */
  longestOutput: number;
}

export const SYSTEM_PROMPT = `You are a software engineer. The current folder is a git repository, and the user asks for a change to it.
Use the bash tool to read the code, make the change and check it. Each command runs in a new shell at the repository's root.
There is no network, the dependencies are installed, and nobody can answer questions.
Leave your change in the working tree. When it is done, reply without calling the tool.`;
