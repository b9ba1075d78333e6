import type { Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import { FORGES, type ForgeName } from "../domain/pull-request.js";

export interface HostSources {
  config: Pick<Config, ForgeName>;
  env: Variables;
  /** The address of a GitHub Enterprise host, or of its API. */
  githubUrl?: string | undefined;
  /** The same for a self-managed GitLab. */
  gitlabUrl?: string | undefined;
}

/** A host to which the user lets a forge's token go. */
export interface Host {
  forge: ForgeName;
  /** As the user gave it. */
  address: string;
  namedBy: "flag" | "settings" | "nobody";
  /** Undefined if the address is malformed. */
  urls: { api: string; web: URL } | undefined;
  tokenVariables: string[];
}

/** A flag's host alone, or else each forge's public one or the one that the user's own settings name. */
export function hostsOf(sources: HostSources): Host[] {
  const hosts = [githubHost(sources), gitlabHost(sources)];
  const flagged = hosts.filter(({ namedBy }) => namedBy === "flag");
  return flagged.length > 0 ? flagged : hosts;
}

function githubHost({ config, env, githubUrl }: HostSources): Host {
  const { url, ...host } = named(
    "github",
    githubUrl,
    config.github.url ?? (env.GITHUB_API_URL || env.GH_HOST),
  );
  // GitHub's own clouds serve the API from a host of its own, and an Enterprise Server from a path.
  const cloud = /^(?:api\.|www\.)?(github\.com|[\w-]+\.ghe\.com)$/.exec(url?.host ?? "")?.[1];
  const enterprise = cloud === FORGES.github.host ? [] : ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
  const { tokenVariable } = config.github;
  return {
    ...host,
    urls: cloud
      ? { api: `https://api.${cloud}`, web: new URL(`https://${cloud}`) }
      : url && { api: `${url.origin}/api/v3`, web: new URL("/", url) },
    tokenVariables: tokenVariable ? [tokenVariable] : [...enterprise, "GH_TOKEN", "GITHUB_TOKEN"],
  };
}

function gitlabHost({ config, env, gitlabUrl }: HostSources): Host {
  const { url, ...host } = named(
    "gitlab",
    gitlabUrl,
    config.gitlab.url ?? (env.GITLAB_HOST || env.CI_API_V4_URL),
  );
  // GitLab may be installed under a path.
  const web = url && new URL(url.origin + url.pathname.replace(/(\/api\/v4)?\/*$/, "/"));
  const { tokenVariable } = config.gitlab;
  return {
    ...host,
    urls: web && { api: `${web.href}api/v4`, web },
    tokenVariables: tokenVariable ? [tokenVariable] : ["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"],
  };
}

function named(
  forge: ForgeName,
  flag: string | undefined,
  setting: string | undefined,
): Pick<Host, "forge" | "address" | "namedBy"> & { url: URL | undefined } {
  const address = flag ?? (setting || FORGES[forge].host);
  const text = address.includes("://") ? address : `https://${address}`;
  const unflagged = setting ? "settings" : "nobody";
  return {
    forge,
    address,
    namedBy: flag === undefined ? unflagged : "flag",
    url: /^https?:/i.test(text) && URL.canParse(text) ? new URL(text) : undefined,
  };
}
