import type { Connection, Forge } from "../forge.js";
import { GitHub } from "./client.js";
import { keepComment } from "./comments.js";
import { historySince, pullRequestsOf } from "./history.js";
import { issueBefore, linkedIssuesBefore } from "./issues.js";
import { fetchPullRequests, updatedSince } from "./pull-requests.js";

export function githubForge(connection: Connection): Forge {
  const github = new GitHub(connection);
  return {
    target: connection.target,
    closingWords: /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:issue )?#(\d+)/gi,
    updatedSince: (time) => updatedSince(github, time),
    pullRequests: (ids) => fetchPullRequests(github, ids),
    historySince: (time) => historySince(github, time),
    pullRequestsOf: (hash) => pullRequestsOf(github, hash),
    issueBefore: (number, time) => issueBefore(github, number, time),
    linkedIssuesBefore: (number, time) => linkedIssuesBefore(github, number, time),
    keepComment: (thread, mark, text) => keepComment(github, thread, mark, text),
  };
}
