import { InputError } from "../domain/errors.js";
import { FORGES } from "../domain/pull-request.js";
import type { Repository } from "../git/repository.js";
import { isLoopback } from "../network/loopback.js";
import type { Target } from "./forge.js";
import { type Host, type HostSources, hostsOf } from "./hosts.js";

export interface TargetSources extends HostSources {
  /** Without one, `repo` must be given. */
  repository?: Repository | undefined;
  /** OWNER/NAME or GROUP/SUBGROUP/NAME, in place of the one that the git remotes name. */
  repo?: string | undefined;
}

interface Remote {
  host: string;
  path: string;
  /** Its path begins with the one under which the forge is installed. */
  isWeb: boolean;
}

/** The host and path in `https://HOST/PATH.git`, `git@HOST:PATH` and their kin. */
const REMOTE =
  /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+(?=\/))?[:/]\/?((?:[\w.-]+\/)+[\w.-]+?)(?:\.git)?\/?$/i;
const PATHS = { github: /^[\w.-]+\/[\w.-]+$/, gitlab: /^[\w.-]+(\/[\w.-]+)+$/ };
/** A fork's pull requests are on its upstream. */
const PREFERRED_REMOTES = ["upstream", "origin"];

/**
 * The host is a forge's public one or one that the user names. A git remote only ever supplies the path, and says
 * which of those hosts is meant.
 */
export async function targetOf(sources: TargetSources): Promise<Target> {
  const { repo, repository, env } = sources;
  if (sources.githubUrl !== undefined && sources.gitlabUrl !== undefined)
    throw new InputError("Both a GitHub and a GitLab host are named.", "Keep --github-url or --gitlab-url.");
  const remotes = repository ? await remotesOf(repository) : [];
  const hosts = hostsOf(sources);
  const [best] = hosts
    .flatMap((host) => {
      const at = remotes.findIndex((remote) => remote.host === host.urls?.web.hostname);
      const remote = remotes[at] ?? (standsIn(host) ? remotes[0] : undefined);
      const path = repo ?? (remote && pathOn(host, remote));
      if (path === undefined || !PATHS[host.forge].test(path)) return [];
      const tokens = host.tokenVariables.some((name) => env[name]?.trim()) ? 1 : 0;
      return { host, path, tokens, rank: at < 0 ? remotes.length + Number(host.namedBy === "nobody") : at };
    })
    .sort((one, other) => other.tokens - one.tokens || one.rank - other.rank);
  if (best) {
    const { forge, tokenVariables } = best.host;
    const { api, web } = safeUrls(best.host);
    const id = `${web.origin}${web.pathname}${best.path}`.toLowerCase();
    return { forge, api, path: best.path, id, tokenVariables };
  }
  const allowed = hosts.map((host) => safeUrls(host).web.hostname);
  throw noTarget(repo, remotes[0], allowed);
}

/** The flag, or a proxy on this machine, may stand for a host that the remotes call something else. */
function standsIn({ namedBy, urls }: Host): boolean {
  return namedBy === "flag" || (urls !== undefined && isLoopback(urls.web));
}

function pathOn({ urls }: Host, { path, isWeb }: Remote): string {
  const prefix = urls?.web.pathname.slice(1) ?? "";
  return isWeb && path.startsWith(prefix) ? path.slice(prefix.length) : path;
}

function safeUrls({ forge, address, urls }: Host): NonNullable<Host["urls"]> {
  if (urls && (urls.web.protocol === "https:" || isLoopback(urls.web))) return urls;
  throw new InputError(
    `${JSON.stringify(address)} is not an HTTPS address, so no token is sent to it.`,
    `Give ${FORGES[forge].title}'s address like https://${forge}.example.com.`,
  );
}

function noTarget(repo: string | undefined, remote: Remote | undefined, allowed: string[]): InputError {
  if (repo !== undefined) {
    return new InputError(
      `${JSON.stringify(repo)} does not name a repository.`,
      "Give it as OWNER/NAME, or on GitLab as GROUP/SUBGROUP/NAME.",
    );
  }
  if (!remote || allowed.includes(remote.host))
    return new InputError(
      "No git remote names a repository on GitHub or GitLab.",
      "Name it with --repo OWNER/NAME.",
    );
  return new InputError(
    `The git remote is on ${JSON.stringify(remote.host)}, and your token goes only to ${allowed.join(", ")} or a host that you name.`,
    `If that is your GitHub or GitLab host, set GH_HOST or GITLAB_HOST to it, or give \`live\` --github-url or --gitlab-url. If the repository is on ${allowed.join(" or ")}, pass --repo ${remote.path}.`,
  );
}

/** The preferred first, and none that is a folder. */
async function remotesOf(repository: Repository): Promise<Remote[]> {
  const rankOf = (name: string): number =>
    PREFERRED_REMOTES.includes(name) ? PREFERRED_REMOTES.indexOf(name) : PREFERRED_REMOTES.length;
  return (await repository.git(["remote", "--verbose"]))
    .toString()
    .split("\n")
    .map((line) => line.split(/\s/))
    .sort(([one = ""], [other = ""]) => rankOf(one) - rankOf(other))
    .flatMap(([, url = ""]) => {
      const [, host, path] = REMOTE.exec(url) ?? [];
      if (!host || !path || host.startsWith(".")) return [];
      return {
        host: host.toLowerCase().replace(/^(ssh|altssh|www)\./, ""),
        path,
        isWeb: /^https?:/i.test(url),
      };
    });
}
