import type { Response } from "undici";
import type { Variables } from "../../config/folders.js";
import type { Api, Provider, ProviderSettings } from "../../domain/provider.js";
import type { Json } from "../protocols/json.js";

/** A call as the model's maker would take it. */
export interface MakersRequest {
  /** With its query, and with `/v1` for every API. */
  path: string;
  headers: Record<string, string>;
  body: Json;
  model: string;
}

/** The same call in a cloud's form. */
export interface CloudRequest {
  /** From the provider's `baseUrl`. */
  path: string;
  headers: Record<string, string>;
  body: Json;
  /** Puts the answer in the maker's form. */
  translate?(answer: Response): Promise<Response>;
}

/** Where a cloud is, for one user. */
export interface Place extends Pick<Provider, "region" | "project" | "lacks"> {
  baseUrl: string;
  /** The variable for a key of the cloud's own. Where it is not set, the user's sign-in is used. */
  keyVariable?: string;
}

/** Gives the headers that authorise a request, and the secrets in them or behind them. */
export type SignIn = (request: {
  url: URL;
  headers: Record<string, string>;
  body: string;
}) => Promise<{ headers: Record<string, string>; secrets: string[] }>;

/** A cloud that serves the makers' models under its own paths and credentials. */
export interface Cloud {
  title: string;
  /** Its usual one first. */
  apis: [Api, ...Api[]];
  /** What to do when there are no credentials. */
  signInAdvice: string;
  /** The variables in which its own tools take lasting secrets. */
  secretVariables: string[];
  place(settings: ProviderSettings, api: Api, env: Variables): Place;
  /** Its name for a model that the user calls by the maker's. */
  nameOf?(model: string, provider: Provider): string;
  request(request: MakersRequest, provider: Provider): CloudRequest;
  keyHeader(api: Api): "authorization" | "x-api-key" | "api-key";
  /** Loads the vendor's library, which finds the user's credentials and keeps them fresh. */
  signIn(provider: Provider, env: Variables): Promise<SignIn>;
}

/** The clouds take the API's version in the body, and had names of their own for its first one. */
export function versionInBody(
  { headers: { "anthropic-version": version, ...headers }, body }: MakersRequest,
  first: string,
): Pick<CloudRequest, "headers" | "body"> {
  const anthropic_version = version === undefined || version === "2023-06-01" ? first : version;
  return { headers, body: { ...body, anthropic_version } };
}

export function countsTokens({ path }: MakersRequest): boolean {
  return path.startsWith("/v1/messages/count_tokens");
}
