import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { Sha256 } from "@smithy/core/checksum";
import { SignatureV4 } from "@smithy/signature-v4";
import type { Variables } from "../../config/folders.js";
import type { SignIn } from "./cloud.js";

type Credentials = Awaited<ReturnType<ReturnType<typeof defaultProvider>>>;

/** Credentials are found anew this long before they expire, or this often if they do not say when. */
const MARGIN_MS = 300_000;

/** Signs requests with Signature Version 4. */
export function signer(service: string, region: string, env: Variables): SignIn {
  let latest: Promise<Credentials> | undefined;
  let goodUntil = 0;

  // A chain that is kept refreshes in the background, where nothing would catch its failure.
  function current(): Promise<Credentials> {
    if (latest && Date.now() < goodUntil) return latest;
    goodUntil = Number.POSITIVE_INFINITY;
    latest = find(region, env);
    latest.then(
      ({ expiration }) => {
        goodUntil = expiration ? expiration.getTime() - MARGIN_MS : Date.now() + MARGIN_MS;
      },
      () => {
        goodUntil = 0;
      },
    );
    return latest;
  }

  return async ({ url, headers, body }) => {
    const credentials = await current();
    const { protocol, hostname, host, pathname: path, searchParams } = url;
    const signed = await new SignatureV4({ service, region, credentials, sha256: Sha256 }).sign({
      method: "POST",
      protocol,
      hostname,
      path,
      query: Object.fromEntries(searchParams),
      headers: { ...headers, host },
      body,
    });
    const { host: _host, ...added } = signed.headers;
    const { accessKeyId, secretAccessKey, sessionToken = "" } = credentials;
    return { headers: added, secrets: [accessKeyId, secretAccessKey, sessionToken] };
  };
}

/** Keys in variables win over a profile, as they do for the `aws` command and do not in the library's chain. */
async function find(region: string, env: Variables): Promise<Credentials> {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (accessKeyId && secretAccessKey)
    return { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined };
  return defaultProvider({ profile: env.AWS_PROFILE, ignoreCache: true, parentClientConfig: { region } })();
}
