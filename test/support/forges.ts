import { connectionTo, openForge } from "../../src/forges/connect.js";
import { targetOf } from "../../src/forges/target.js";
import { githubServer } from "./github.js";
import { GITLAB_PROJECT, gitlabServer } from "./gitlab.js";

export const FORGE_SERVERS = {
  github: { open: githubServer, repo: "acme/widgets" },
  gitlab: { open: gitlabServer, repo: GITLAB_PROJECT },
};

/** The target that is chosen in a repository with these remotes. */
export function targetAmong(remotes, { env = {}, github = {}, gitlab = {}, ...flags } = {}) {
  const listing = Object.entries(remotes).map(([name, url]) => `${name}\t${url} (fetch)\n`);
  const repository = { git: async () => listing.join("") };
  return targetOf({ repository, config: { github, gitlab }, env, ...flags });
}

/** A forge that is connected to its scripted server. */
export async function scriptedForge(name, content, { repo = FORGE_SERVERS[name].repo, env: more } = {}) {
  const server = await FORGE_SERVERS[name].open(content);
  const env = { ...server.env, ...more };
  const target = await targetOf({
    config: { github: {}, gitlab: {} },
    env,
    repo,
    [`${name}Url`]: server.url,
  });
  const notices = [];
  const forge = await openForge(connectionTo(target, { env, emit: ({ message }) => notices.push(message) }));
  return { forge, server, notices, [Symbol.asyncDispose]: server[Symbol.asyncDispose] };
}
