import type { Connection, Forge, PastIssue, Thread } from "../forge.js";
import type { User } from "./accounts.js";
import { found, GitLab, inUtc, listed, WHOLE_PAGES } from "./client.js";
import { type Commit, fetchMergeRequests, type Note, updatedSince } from "./merge-requests.js";

interface Issue {
  /** An issue in another tracker, such as Jira, has only a title. */
  iid?: number;
  title: string;
  description: string | null;
  created_at: string;
  updated_at: string;
}

export function gitlabForge(connection: Connection): Forge {
  const gitlab = new GitLab(connection);
  const { project, commits, issues, mergeRequests } = gitlab;
  return {
    target: connection.target,
    closingWords:
      /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):? +(?:issues? )?#(\d+)/gi,
    updatedSince: (time) => updatedSince(gitlab, time),
    pullRequests: (ids) => fetchMergeRequests(gitlab, ids),
    async *historySince(since) {
      for (const commit of await listed<Commit>(commits.all(project, { ...WHOLE_PAGES, since })))
        yield { hash: commit.id, message: commit.message, committedAt: inUtc(commit.committed_date) };
    },
    async pullRequestsOf(hash) {
      const all = await listed<{ iid: number; state: string }>(commits.allMergeRequests(project, hash));
      return all.filter(({ state }) => state === "merged").map(({ iid }) => iid);
    },
    issueBefore: async (number, time) =>
      before(await found<Issue>(issues.show(number, { projectId: project })), time),
    async *linkedIssuesBefore(number, time) {
      const linked = await listed<Issue>(mergeRequests.allIssuesClosed(project, number));
      yield* linked.flatMap((issue) => before(issue, time) ?? []);
    },
    keepComment: (thread, mark, text) => keepComment(gitlab, thread, mark, text),
  };
}

/** The REST API has no earlier text, so only an issue that nobody has touched since is known to be as it was. */
function before(issue: Issue | undefined, time: string): PastIssue | undefined {
  const isEarlier = (at: string): boolean => Date.parse(at) < Date.parse(time);
  if (issue?.iid === undefined || !isEarlier(issue.created_at)) return undefined;
  return {
    number: issue.iid,
    title: issue.title,
    body: issue.description ?? "",
    mayBeLater: !isEarlier(issue.updated_at),
  };
}

async function keepComment(
  gitlab: GitLab,
  { kind, number }: Thread,
  mark: string,
  text: string,
): Promise<void> {
  const { project } = gitlab;
  const notes = kind === "issue" ? gitlab.issueNotes : gitlab.mergeRequestNotes;
  const { username } = (await gitlab.users.showCurrentUser()) as unknown as User;
  const all = (await notes.all(project, number, WHOLE_PAGES)) as unknown as Note[];
  const ours = all.find(({ author, body }) => author?.username === username && body.startsWith(mark));
  // GitLab obeys a line such as "/merge".
  const body = `${mark}\n\n${text.replace(/^([ \t]*)\//gm, "$1\\/")}`;
  await (ours ? notes.edit(project, number, ours.id, { body }) : notes.create(project, number, body));
}
