import { InputError, MergerateError, messageOf } from "../../domain/errors.js";
import { type Setback, secondsUntil } from "../retry.js";

type Headers = Record<string, string | undefined>;

/** The parts of Octokit's RequestError and GraphqlResponseError that tell failures apart. */
interface OctokitError {
  status?: number;
  headers?: Headers;
  response?: { headers?: Headers };
  errors?: { type?: string; code?: string; message: string }[];
}

export type Failure =
  | Setback
  /** The query took GitHub too long, and a smaller one may not. */
  | { kind: "too-heavy" }
  | { kind: "refused"; error: MergerateError };

/** The reply is whole, but for the nodes that do not exist. */
export function isNotFound(error: unknown): boolean {
  const { errors = [] } = error as OctokitError;
  return errors.length > 0 && errors.every(({ type }) => type === "NOT_FOUND");
}

/** Sorts a failed call as GitHub's documentation does. A GraphQL error, rate limits included, may have status 200. */
export function failureOf(error: unknown, host: string, tokenVariable: string): Failure {
  const { status, errors = [], ...rest } = error as OctokitError;
  const headers = rest.headers ?? rest.response?.headers ?? {};
  const types = errors.map(({ type }) => type);
  const message = errors[0]?.message ?? messageOf(error);
  const limited = /rate limit/i.test(message) || types.includes("RATE_LIMITED") || status === 429;
  if (limited || (status === 403 && (headers["retry-after"] || headers["x-ratelimit-remaining"] === "0"))) {
    return { kind: "rate-limit", seconds: secondsToWait(headers) };
  }
  const timedOut = /in time|timeout|Something went wrong while executing/i.test(message);
  if (timedOut || status === 502 || status === 504 || types.includes("RESOURCE_LIMITS_EXCEEDED"))
    return { kind: "too-heavy" };
  if (status !== undefined && status >= 500) return { kind: "passing" };
  const forbidden = status === 403 || types.includes("FORBIDDEN") || types.includes("INSUFFICIENT_SCOPES");
  return { kind: "refused", error: refusal(status === 401 || forbidden, message, host, tokenVariable) };
}

function secondsToWait(headers: Headers): number | undefined {
  const retryAfter = Number(headers["retry-after"]);
  if (retryAfter >= 0) return retryAfter;
  if (headers["x-ratelimit-remaining"] !== "0") return undefined;
  return secondsUntil(headers["x-ratelimit-reset"], headers.date);
}

function refusal(ofToken: boolean, message: string, host: string, tokenVariable: string): MergerateError {
  const reason = JSON.stringify(message.slice(0, 300));
  if (ofToken) {
    return new InputError(
      `${host} refused the token in ${tokenVariable}: ${reason}.`,
      "Use a token that has not expired and may read the repository's contents, issues and pull requests. To comment, it must also write the last two.",
    );
  }
  return new MergerateError(
    `${host} did not answer as GitHub does: ${reason}.`,
    "Check the address. GitHub Enterprise Server must be a supported release.",
  );
}
