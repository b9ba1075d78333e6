import type { Variables } from "../../config/folders.js";
import type { Config } from "../../config/schema.js";
import { InputError } from "../../domain/errors.js";
import type { Repository } from "../../git/repository.js";
import { isLoopback } from "../../network/loopback.js";

export interface TargetSources {
  repository: Repository;
  config: Pick<Config, "github">;
  env: Variables;
  /** OWNER/NAME, in place of the one that the git remotes name. */
  repo?: string | undefined;
  /** The address of a GitHub Enterprise host, or of its API. */
  githubUrl?: string | undefined;
}

/** A repository on a GitHub host that the user chose. */
export interface Target {
  api: string;
  owner: string;
  name: string;
  /** Its web address in lower case, which identifies it in the store. */
  id: string;
  /** The variables that may hold this host's token, the likeliest first. */
  tokenVariables: string[];
}

const PUBLIC_HOST = "github.com";
/** The host, owner and name in `https://HOST/OWNER/NAME.git`, `git@HOST:OWNER/NAME` and their kin. */
const REMOTE =
  /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+(?=\/))?[:/]\/?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/i;
/** A fork's pull requests are on its upstream. */
const PREFERRED_REMOTES = ["upstream", "origin"];

/** The host is github.com or one that the user names. A git remote only ever supplies the owner and the name. */
export async function targetOf(sources: TargetSources): Promise<Target> {
  const { config, env } = sources;
  const address =
    sources.githubUrl ?? config.github.url ?? (env.GITHUB_API_URL || env.GH_HOST || PUBLIC_HOST);
  const { api, web } = hostOf(address);
  // The flag, or a proxy on this machine, may stand for a host that the remotes call something else.
  const anyRemote = sources.githubUrl !== undefined || isLoopback(web);
  const { owner, name } =
    sources.repo === undefined
      ? await fromRemotes(sources.repository, web.hostname, anyRemote)
      : fromFlag(sources.repo);
  const enterprise = web.hostname === PUBLIC_HOST ? [] : ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
  const { tokenVariable } = config.github;
  return {
    api,
    owner,
    name,
    id: `${web.origin}/${owner}/${name}`.toLowerCase(),
    tokenVariables: tokenVariable ? [tokenVariable] : [...enterprise, "GH_TOKEN", "GITHUB_TOKEN"],
  };
}

function hostOf(address: string): { api: string; web: URL } {
  const text = address.includes("://") ? address : `https://${address}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url)))) {
    throw new InputError(
      `${JSON.stringify(address)} is not an HTTPS address, so no token is sent to it.`,
      "Give GitHub's address like https://github.example.com.",
    );
  }
  // GitHub's own clouds serve the API from a host of its own, and an Enterprise Server from a path.
  const cloud = /^(?:api\.|www\.)?(github\.com|[\w-]+\.ghe\.com)$/.exec(url.host)?.[1];
  if (cloud) return { api: `https://api.${cloud}`, web: new URL(`https://${cloud}`) };
  return { api: `${url.origin}/api/v3`, web: url };
}

function fromFlag(repo: string): Pick<Target, "owner" | "name"> {
  const [, owner, name] = /^([\w.-]+)\/([\w.-]+)$/.exec(repo) ?? [];
  if (owner && name) return { owner, name };
  throw new InputError(`${JSON.stringify(repo)} does not name a repository.`, "Give it as OWNER/NAME.");
}

async function fromRemotes(
  repository: Repository,
  hostname: string,
  anyRemote: boolean,
): Promise<Pick<Target, "owner" | "name">> {
  const listing = await repository.git(["remote", "--verbose"]);
  const remotes = listing
    .toString()
    .split("\n")
    .flatMap((line) => remoteOf(line) ?? [])
    .sort((one, other) => one.rank - other.rank);
  const [first] = remotes;
  const found = remotes.find(({ host }) => host === hostname) ?? (anyRemote ? first : undefined);
  if (found) return found;
  if (!first)
    throw new InputError("No git remote names a GitHub repository.", "Name it with --repo OWNER/NAME.");
  throw new InputError(
    `The git remote is on ${JSON.stringify(first.host)}, and your token goes only to ${hostname} or a host that you name.`,
    `If that is your GitHub host, pass --github-url with its address. If the repository is on ${hostname}, pass --repo ${first.owner}/${first.name}.`,
  );
}

interface Remote extends Pick<Target, "owner" | "name"> {
  host: string;
  /** The lowest is preferred. */
  rank: number;
}

/** Undefined for a remote that is a folder. */
function remoteOf(line: string): Remote | undefined {
  const [remote = "", url = ""] = line.split(/\s/);
  const [, host, owner, name] = REMOTE.exec(url) ?? [];
  if (!host || !owner || !name || host.startsWith(".")) return undefined;
  const rank = PREFERRED_REMOTES.includes(remote)
    ? PREFERRED_REMOTES.indexOf(remote)
    : PREFERRED_REMOTES.length;
  return { host: host.toLowerCase().replace(/^(ssh|www)\./, ""), owner, name, rank };
}
