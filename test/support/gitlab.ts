import { text } from "node:stream/consumers";
import { answersGit } from "./git-host.js";
import { comment, hour } from "./github.js";
import { serveOnLoopback } from "./loopback.js";

export const GITLAB_TOKEN = "dummy-gitlab-token";
export const GITLAB_PROJECT = "acme/tools/widgets";
const OWN_ACCOUNT = "project_1_bot_4ffca233";

/**
 * The project acme/tools/widgets on a loopback server, installed under /gitlab. It takes the same content as
 * `githubServer`, and serves it as GitLab's REST API does: in pages, and a merge request's commits without parents.
 */
export async function gitlabServer({ pulls = [], issues = [], history = [], gitFolder } = {}) {
  const state = { pulls, issues, history, calls: [], interfere: () => undefined };
  const server = await serveOnLoopback(async (request, response) => {
    if (
      await answersGit(request, response, {
        gitFolder,
        path: `/gitlab/${GITLAB_PROJECT}`,
        token: GITLAB_TOKEN,
      })
    )
      return;
    const sent = await text(request);
    const call = {
      method: request.method,
      url: new URL(request.url, `http://${request.headers.host}`),
      token: request.headers["private-token"],
      sent: sent && JSON.parse(sent),
    };
    state.calls.push(call);
    const { status = 200, headers = {}, body } = state.interfere(call) ?? answer(state, call);
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  const url = `${server.url}/gitlab`;
  return Object.assign(state, {
    url,
    env: { GITLAB_HOST: url, GITLAB_TOKEN },
    [Symbol.asyncDispose]: server[Symbol.asyncDispose],
  });
}

function answer(state, call) {
  const { pathname } = call.url;
  if (call.token !== GITLAB_TOKEN) return { status: 401, body: { message: "401 Unauthorized" } };
  if (pathname === "/gitlab/api/v4/user") return { body: { username: OWN_ACCOUNT } };
  const [, project, rest] = /^\/gitlab\/api\/v4\/projects\/([^/]+)\/(.*)/.exec(pathname) ?? [];
  if (project !== encodeURIComponent(GITLAB_PROJECT))
    return { status: 404, body: { message: "404 Project Not Found" } };
  const [kind, ...parts] = rest.split("/");
  const body = { repository, merge_requests: mergeRequests, issues }[kind](state, parts, call);
  if (!body) return { status: 404, body: { message: "404 Not found" } };
  return Array.isArray(body) ? pageOf(body, call.url) : { body };
}

function pageOf(all, url) {
  const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 20));
  const page = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", page + 1);
  next.searchParams.set("per_page", size);
  const headers = page * size < all.length ? { link: `<${next}>; rel="next"`, "x-next-page": page + 1 } : {};
  return { headers, body: all.slice((page - 1) * size, page * size) };
}

function user(actor) {
  return actor
    ? { username: actor.login, name: actor.login, bot: actor.__typename === "Bot" }
    : { username: "ghost" };
}

function commitOf({ oid, message, authoredDate, committedDate, parents = [], author }) {
  return {
    id: oid,
    message,
    parent_ids: parents.map((_, at) => `${at}`.repeat(40)),
    author_name: author?.user?.login ?? "Somebody",
    author_email: author?.email,
    authored_date: authoredDate,
    committed_date: committedDate,
  };
}

const commitsOf = (pull) => pull.commits.map((one) => one.commit);
const forced = (pull) => pull.timelineItems.filter((item) => item.__typename === "HeadRefForcePushedEvent");

function repository({ pulls, history }, [what, hash, more], { url }) {
  const landed = [...history, ...pulls.flatMap((pull) => pull.landed)];
  if (what === "merge_base") {
    const [before] = url.searchParams.getAll("refs[]");
    const isAncestor = pulls
      .flatMap(forced)
      .some(({ beforeCommit, isForced }) => beforeCommit.oid === before && isForced === false);
    return { id: isAncestor ? before : "0".repeat(40) };
  }
  if (!hash) {
    return landed
      .filter((one) => Date.parse(one.committedDate) >= Date.parse(url.searchParams.get("since")))
      .sort((a, b) => b.committedDate.localeCompare(a.committedDate))
      .map(commitOf);
  }
  const isIt = ({ oid }) => oid.startsWith(hash);
  const replaced = pulls.flatMap(forced).map(({ beforeCommit }) => beforeCommit);
  const found = [...landed, ...pulls.flatMap(commitsOf), ...replaced].find(isIt);
  if (!more) return found && commitOf(found);
  return found && pulls.filter((pull) => [...pull.landed, ...commitsOf(pull)].some(isIt)).map(summaryOf);
}

function summaryOf({ number, title, body, state, createdAt, updatedAt }) {
  const states = { OPEN: "opened", CLOSED: "closed", MERGED: "merged" };
  return {
    iid: number,
    title,
    description: body || null,
    state: states[state],
    created_at: createdAt,
    updated_at: updatedAt,
  };
}

function mergeRequests({ pulls }, [number, what, id], call) {
  const query = call.url.searchParams;
  if (!number) {
    const order = query.get("order_by") === "updated_at" ? "updatedAt" : "createdAt";
    return pulls
      .filter(({ updatedAt }) => Date.parse(updatedAt) >= Date.parse(query.get("updated_after")))
      .sort((a, b) => b[order].localeCompare(a[order]))
      .map(summaryOf);
  }
  const pull = pulls.find((one) => `${one.number}` === number);
  const parts = {
    whole: () => ({
      ...summaryOf(pull),
      author: user(pull.author),
      source_branch: pull.headRefName,
      labels: pull.labels.map(({ name }) => name),
      merged_at: pull.mergedAt,
      reviewers: pull.reviewers?.map((one) => one.user) ?? [],
    }),
    commits: () =>
      commitsOf(pull)
        .map((one) => ({ ...commitOf(one), parent_ids: [] }))
        .reverse(),
    reviewers: () => pull.reviewers,
    versions: () => versionsOf(pull),
    notes: () => notes(pull, id, call),
    closes_issues: () => [{ id: "JIRA-1", title: "Elsewhere" }, ...pull.closingIssuesReferences.map(issueOf)],
  };
  return pull && parts[what ?? "whole"]();
}

/** The newest first. Each force-push ends one version and begins the next. */
function versionsOf(pull) {
  const heads = [...forced(pull).map(({ beforeCommit }) => beforeCommit), commitsOf(pull).at(-1)];
  const times = [pull.createdAt, ...forced(pull).map(({ createdAt }) => createdAt)];
  return heads
    .map((head, at) => ({
      id: at + 1,
      head_commit_sha: head?.oid ?? null,
      patch_id_sha: head?.patch ?? null,
      created_at: times[at],
    }))
    .reverse();
}

function notes(owner, id, { method, sent, url }) {
  if (method === "POST")
    owner.comments.push({ id: 1000 + owner.comments.length, body: sent.body, viewerDidAuthor: true });
  if (method === "PUT") owner.comments.find((one) => `${one.id}` === id).body = sent.body;
  if (method !== "GET") return sent;
  const kept = owner.comments.map((one) => ({
    ...comment(one.viewerDidAuthor ? OWN_ACCOUNT : "somebody", 30),
    ...one,
  }));
  const all = [...owner.timelineItems, ...kept].map((item) => {
    const bodies = {
      HeadRefForcePushedEvent: `added 1 commit\n\n[Compare with previous version](/diffs?diff_id=${forced(owner).indexOf(item) + 2}&start_sha=1)`,
      PullRequestReview: { APPROVED: "approved this merge request", CHANGES_REQUESTED: "requested changes" }[
        item.state
      ],
    };
    const recorded = bodies[item.__typename];
    return {
      id: item.id,
      body: recorded ?? item.body ?? "requested changes, said a person",
      system: recorded !== undefined,
      author: user(item.author ?? item.actor),
      created_at: item.createdAt ?? item.submittedAt ?? hour(0),
    };
  });
  return url.searchParams.get("sort") === "asc" ? all : all.reverse();
}

function issueOf(issue) {
  return summaryOf({ ...issue, state: "CLOSED", updatedAt: issue.lastEditedAt ?? issue.createdAt });
}

function issues(state, [number, what, id], call) {
  const issue = state.issues.find((one) => `${one.number}` === number);
  return issue && (what ? notes(issue, id, call) : issueOf(issue));
}
