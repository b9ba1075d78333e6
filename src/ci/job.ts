import { readFileSync } from "node:fs";
import type { Variables } from "../config/folders.js";
import { InputError } from "../domain/errors.js";
import type { TargetSources } from "../forges/target.js";

/** What a CI service says of the job that it runs. */
export interface Job {
  where: Pick<TargetSources, "repo" | "githubUrl" | "gitlabUrl">;
  /** The pull request that it checks. */
  pullRequest: number | undefined;
  /** Its page. */
  url: string | undefined;
  /** A file whose Markdown is shown on that page. */
  summary: string | undefined;
}

export function jobOf(env: Variables): Job {
  if (env.GITHUB_REPOSITORY && env.GITHUB_API_URL) {
    const event = env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8")) : {};
    return {
      where: { repo: env.GITHUB_REPOSITORY, githubUrl: env.GITHUB_API_URL },
      pullRequest: Number(event.pull_request?.number) || undefined,
      url:
        env.GITHUB_RUN_ID &&
        `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`,
      summary: env.GITHUB_STEP_SUMMARY,
    };
  }
  if (env.CI_PROJECT_PATH && env.CI_API_V4_URL) {
    return {
      where: { repo: env.CI_PROJECT_PATH, gitlabUrl: env.CI_API_V4_URL },
      pullRequest: Number(env.CI_MERGE_REQUEST_IID) || undefined,
      url: env.CI_JOB_URL,
      summary: undefined,
    };
  }
  throw new InputError(
    "This is not a job of GitHub Actions or GitLab CI.",
    "Run the command itself, without `ci`. Its store stays in .mergerate/.",
  );
}
