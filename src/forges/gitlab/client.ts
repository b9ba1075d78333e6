import {
  Commits,
  IssueNotes,
  Issues,
  MergeRequestNotes,
  MergeRequests,
  Repositories,
  Users,
} from "@gitbeaker/core";
import { createRequesterFn, type FormattedResponse, type RequestOptions } from "@gitbeaker/requester-utils";
import { type Dispatcher, fetch } from "undici";
import { InputError, MergerateError } from "../../domain/errors.js";
import { dispatcherFor } from "../../network/dispatcher.js";
import type { Connection } from "../forge.js";
import { type Setback, secondsUntil, withRetries } from "../retry.js";

/** The most that GitLab gives at once. Gitbeaker follows the pages. */
export const WHOLE_PAGES = { perPage: 100, showExpanded: false } as const;

/** The project is there, and the thing that was asked of it is not. */
class NotFound extends MergerateError {}

class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly headers: Record<string, string | undefined>,
    /** Undefined if the reply was not JSON. */
    readonly reason: string | undefined,
  ) {
    super(reason ?? `status ${status}, with no JSON`);
  }
}

/** One project's REST API. */
export class GitLab {
  readonly project: string;
  readonly commits: Commits;
  readonly issues: Issues;
  readonly issueNotes: IssueNotes;
  readonly mergeRequests: MergeRequests;
  readonly mergeRequestNotes: MergeRequestNotes;
  readonly repositories: Repositories;
  readonly users: Users;
  private readonly dispatcher: Dispatcher;

  constructor(readonly connection: Connection) {
    const { target, token, env } = connection;
    this.project = target.path;
    this.dispatcher = dispatcherFor(new URL(target.api), env);
    // Gitbeaker's own sender takes the token along a redirect, and does not wait as long as a rate limit asks.
    const requesterFn = createRequesterFn(
      async (_, request) => request,
      (endpoint, request) =>
        withRetries(
          connection,
          (signal) => this.send(endpoint, request as RequestOptions, signal),
          (error) => this.setbackOf(error),
        ),
    );
    const options = { host: target.api.replace(/\/api\/v4$/, ""), token, requesterFn, rateLimits: {} };
    this.commits = new Commits(options);
    this.issues = new Issues(options);
    this.issueNotes = new IssueNotes(options);
    this.mergeRequests = new MergeRequests(options);
    this.mergeRequestNotes = new MergeRequestNotes(options);
    this.repositories = new Repositories(options);
    this.users = new Users(options);
  }

  private async send(
    endpoint: string,
    request: RequestOptions,
    signal: AbortSignal,
  ): Promise<FormattedResponse> {
    const { method, prefixUrl = "", searchParams = "" } = request;
    const url = new URL(endpoint, prefixUrl.replace(/\/?$/, "/"));
    url.search = searchParams;
    const response = await fetch(url, {
      method,
      headers: { ...request.headers, "user-agent": "mergerate" },
      body: request.body as string | undefined,
      signal,
      dispatcher: this.dispatcher,
      redirect: "manual",
    });
    const { status } = response;
    const headers = Object.fromEntries(response.headers);
    const text = await response.text();
    const body = headers["content-type"]?.includes("json") ? JSON.parse(text) : undefined;
    if (response.ok && body) return { body, headers, status };
    const reason = body && (body.message ?? body.error_description ?? body.error);
    throw new Refusal(status, headers, typeof reason === "string" ? reason : JSON.stringify(reason));
  }

  private setbackOf(error: unknown): Setback {
    if (!(error instanceof Refusal) || error.status >= 500) return { kind: "passing" };
    if (error.status !== 429) throw this.explained(error);
    const { "retry-after": after, "ratelimit-reset": reset, date } = error.headers;
    return { kind: "rate-limit", seconds: Number(after) >= 0 ? Number(after) : secondsUntil(reset, date) };
  }

  private explained({ status, reason, message }: Refusal): MergerateError {
    const { target, tokenVariable } = this.connection;
    const { host } = new URL(target.api);
    const quoted = JSON.stringify(message.slice(0, 300));
    if (status === 401 || status === 403) {
      return new InputError(
        `${host} refused the token in ${tokenVariable}: ${quoted}.`,
        "Use a token that has not expired, with the scope read_api and at least the Reporter role. To comment, it needs the scope api.",
      );
    }
    if (status === 404 && /project not found/i.test(message)) {
      return new InputError(
        `${host} has no repository ${JSON.stringify(target.path)} that the token in ${tokenVariable} may read.`,
        "Check the name, or use a token with access to it. --repo GROUP/NAME names another.",
      );
    }
    if (reason !== undefined && (status === 404 || (status === 400 && /could not find ref/i.test(reason))))
      return new NotFound(
        `${host} answered ${quoted} for ${target.path}.`,
        "Check the address and the number.",
      );
    return new MergerateError(
      `${host} did not answer as GitLab does: ${quoted}.`,
      "Check the address. No redirect is followed, so a project that has moved needs its new path.",
    );
  }
}

/** The reply, of which the caller declares the fields that it reads. Undefined if there is no such thing. */
export async function found<Reply>(call: Promise<unknown>): Promise<Reply | undefined> {
  try {
    return (await call) as Reply;
  } catch (error) {
    if (error instanceof NotFound) return undefined;
    throw error;
  }
}

/** `found` for a list. */
export async function listed<Item>(call: Promise<unknown>): Promise<Item[]> {
  return (await found<Item[]>(call)) ?? [];
}

/** A self-managed host may give times in its own zone. */
export function inUtc(time: string): string {
  return new Date(time).toISOString();
}
