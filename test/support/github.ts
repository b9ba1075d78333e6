import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { buildSchema, defaultFieldResolver, execute, parse, validate } from "graphql";
import { packagePath } from "../../src/files/package-root.js";
import { answersGit } from "./git-host.js";
import { serveOnLoopback } from "./loopback.js";

const published = packagePath("node_modules", "@octokit", "graphql-schema", "schema.graphql");
const schema = buildSchema(readFileSync(published, "utf8"), { assumeValid: true });

export const TOKEN = "dummy-github-token";
const MOST_COMMITS_LISTED = 250;

/** The time so many hours into 2025. */
export function hour(count) {
  return new Date(Date.UTC(2025, 0, 1, count)).toISOString().replace(".000", "");
}

/** A login that ends in [bot] is an app's, and null is a deleted account. */
function actor(login) {
  return login && { __typename: login.endsWith("[bot]") ? "Bot" : "User", login: login.replace("[bot]", "") };
}

let commitsMade = 0;

/** `by` is a login, or `{login, email}`. */
export function commit(by, at, { message = "Change", parents = 1 } = {}) {
  const { login, email } = typeof by === "string" ? { login: by, email: `${by}@example.invalid` } : by;
  return {
    __typename: "Commit",
    oid: createHash("sha1").update(`${++commitsMade}`).digest("hex"),
    message,
    authoredDate: hour(at),
    committedDate: hour(at),
    parents: Array.from({ length: parents }, () => ({})),
    author: { email, user: login && { login } },
  };
}

export function review(login, at, state) {
  const id = `review-${login}-${at}`;
  return { __typename: "PullRequestReview", id, author: actor(login), state, submittedAt: hour(at) };
}

export function comment(login, at) {
  return { __typename: "IssueComment", author: actor(login), createdAt: hour(at) };
}

export function forcePush(login, at, beforeCommit) {
  return { __typename: "HeadRefForcePushedEvent", actor: actor(login), createdAt: hour(at), beforeCommit };
}

/** Opened at hour 10 and merged at hour 20, unless told otherwise. `landed` is what the default branch got. */
export function pullRequest(number, login, commits, more = {}) {
  const { timeline = [], labels = [], state = "MERGED", ...rest } = more;
  return {
    __typename: "PullRequest",
    id: `pull-${number}`,
    number,
    title: `Pull ${number}`,
    body: "",
    state,
    merged: state === "MERGED",
    author: actor(login),
    headRefName: `topic-${number}`,
    createdAt: hour(10),
    updatedAt: hour(20),
    mergedAt: state === "MERGED" ? hour(20) : null,
    labels: labels.map((name) => ({ name })),
    commits: commits.map((one) => ({ commit: one })),
    timelineItems: timeline,
    closingIssuesReferences: [],
    comments: [],
    landed: [],
    ...rest,
  };
}

export function issue(number, more = {}) {
  return {
    __typename: "Issue",
    id: `issue-${number}`,
    number,
    url: `https://github.invalid/issues/${number}`,
    title: `Issue ${number}`,
    body: "It breaks.",
    createdAt: hour(1),
    lastEditedAt: null,
    userContentEdits: [],
    timelineItems: [],
    comments: [],
    ...more,
  };
}

/**
 * The repository acme/widgets on a loopback server. Each query is validated against GitHub's published schema and
 * executed by it, so a reply that does not fit the schema is an error too. `interfere(call)` may answer instead.
 */
export async function githubServer({ pulls = [], issues = [], history = [], gitFolder } = {}) {
  const state = { pulls, issues, history, calls: [], interfere: () => undefined };
  const server = await serveOnLoopback(async (request, response) => {
    if (await answersGit(request, response, { gitFolder, path: "/acme/widgets", token: TOKEN })) return;
    const call = {
      ...(await json(request)),
      path: request.url,
      authorization: request.headers.authorization,
    };
    state.calls.push(call);
    const { status = 200, headers = {}, body } = state.interfere(call) ?? (await answer(state, call));
    response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
    response.end(JSON.stringify(body));
  });
  const { url } = server;
  return Object.assign(state, {
    url,
    env: { GITHUB_API_URL: url, GH_TOKEN: TOKEN },
    [Symbol.asyncDispose]: server[Symbol.asyncDispose],
  });
}

async function answer(state, { path, authorization, query, variables }) {
  if (path !== "/api/graphql") return { status: 404, body: { message: "Not Found" } };
  if (authorization !== `token ${TOKEN}`) return { status: 401, body: { message: "Bad credentials" } };
  const document = parse(query);
  const invalid = validate(schema, document);
  if (invalid.length > 0) return { body: { errors: invalid } };
  const { data, errors } = await execute({
    schema,
    document,
    variableValues: variables,
    rootValue: root(state),
    fieldResolver,
  });
  return {
    body: { data, errors: errors?.map((error) => ({ ...error.toJSON(), type: error.originalError?.type })) },
  };
}

function notFound() {
  return Object.assign(new Error("Could not resolve to a node."), { type: "NOT_FOUND" });
}

function root({ pulls, issues, history }) {
  const node = (id) => [...pulls, ...issues].find((one) => one.id === id) ?? notFound();
  const numbered =
    (items) =>
    ({ number }) =>
      items.find((one) => one.number === number) ?? notFound();
  const landed = [...history, ...pulls.flatMap((pull) => pull.landed)].sort((a, b) =>
    b.committedDate.localeCompare(a.committedDate),
  );
  const brought = (pull) => [...pull.landed, ...pull.commits.map((one) => one.commit)];
  const repository = {
    pullRequests: ({ orderBy }) =>
      orderBy.field === "UPDATED_AT" && orderBy.direction === "DESC"
        ? pulls.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt))
        : pulls,
    pullRequest: numbered(pulls),
    issueOrPullRequest: numbered([...issues, ...pulls]),
    defaultBranchRef: {
      target: {
        __typename: "Commit",
        history: ({ since }) => landed.filter((one) => Date.parse(one.committedDate) >= Date.parse(since)),
      },
    },
    object: ({ expression }) => ({
      __typename: "Commit",
      associatedPullRequests: pulls.filter((pull) =>
        brought(pull).some(({ oid }) => oid.startsWith(expression)),
      ),
    }),
  };
  return {
    repository: ({ owner, name }) => (`${owner}/${name}` === "acme/widgets" ? repository : notFound()),
    node: ({ id }) => node(id),
    addComment: ({ input: { subjectId, body } }) => {
      const { comments } = node(subjectId);
      comments.push({ id: `${subjectId}-comment-${comments.length}`, body, viewerDidAuthor: true });
      return {};
    },
    updateIssueComment: ({ input: { id, body } }) => {
      [...pulls, ...issues].flatMap(({ comments }) => comments).find((one) => one.id === id).body = body;
      return {};
    },
    nodes: ({ ids }) => (ids.length > 100 ? new Error("Too many ids.") : ids.map(node)),
  };
}

/** Serves an array as a connection, by GitHub's rules for paging. */
function fieldResolver(source, args, context, info) {
  const value = defaultFieldResolver(source, args, context, info);
  if (!/Connection!?$/.test(String(info.returnType))) return value;
  if (!(args.first >= 1 && args.first <= 100))
    throw new Error(`${info.fieldName} needs \`first\` from 1 to 100.`);
  const wanted = args.itemTypes?.map((type) => type.replaceAll("_", ""));
  const all = value.filter((item) => !wanted || wanted.includes(item.__typename.toUpperCase()));
  const listed = info.fieldName === "commits" ? all.slice(0, MOST_COMMITS_LISTED) : all;
  const start = Number(args.after ?? 0);
  const end = Math.min(start + args.first, listed.length);
  const pageInfo = { hasNextPage: end < listed.length, endCursor: end > start ? `${end}` : null };
  return { totalCount: all.length, nodes: listed.slice(start, end), pageInfo };
}
