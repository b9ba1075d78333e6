import type { Variables } from "../config/folders.js";

const MARK = "[redacted]";
/** Anything shorter is a placeholder, and replacing it would garble ordinary text. */
const SHORTEST_SECRET = 8;
/** A key this long is no ordinary word, so wherever it turns up it is the key. */
export const UNMISTAKABLE_KEY = 16;
const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|_PASS|_PAT|_AUTH)(_?\d+)?$/i;

const CREDENTIALS = [
  // With `*`, since providers echo a key with its middle masked.
  /\bsk-[\w*-]{20,}/g,
  /\bAIza[\w-]{35}/g,
  /\b(gh[pousr]_|github_pat_|glpat-|npm_|hf_)[\w-]{30,}/g,
  /\bxox[abeprs]-[\w-]{10,}/g,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g,
  /(?<=\bBearer )[\w.~+/-]{24,}=*/g,
  /(?<=:\/\/[^\s:/@]{1,100}:)[^\s/@]{4,200}(?=@)/g,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*(-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g,
];

export function isSecretName(variable: string): boolean {
  return SECRET_NAME.test(variable);
}

/** The values of those variables whose names say that they are secret. */
export function secretsIn(env: Variables): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value && isSecretName(name) ? [value] : []));
}

/** Removes the known `secrets`, as they are and as JSON, a URL or base64 would carry them. */
export function redactValues(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret),
      // The last characters depend on what follows, such as the newline of `echo`.
      Buffer.from(secret).toString("base64").slice(0, -4),
    ])
    .sort((a, b) => b.length - a.length)
    .reduce((clean, form) => clean.replaceAll(form, MARK), text);
}

/** Also removes whatever looks like a credential. Give it whole texts: a chunk may hold half a secret. */
export function redact(text: string, secrets: readonly string[]): string {
  return CREDENTIALS.reduce((clean, pattern) => clean.replace(pattern, MARK), redactValues(text, secrets));
}
