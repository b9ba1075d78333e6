import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { html, raw } from "hono/html";
import { packagePath } from "../files/package-root.js";

export interface PageSpec {
  /** Its bundle in dist/pages. */
  name: "review" | "report";
  title: string;
  /** Any JSON value, which the page reads with `mount`. */
  data: unknown;
  /** Shown where scripts do not run, as in a mail program's preview. */
  withoutScripts: string;
  /** Texts in base64, each in an element of its own under this id, which the page reads when it needs one. */
  attachments?: Map<string, string>;
}

export async function htmlDocument(page: PageSpec): Promise<string> {
  return (await htmlPieces(page)).join("");
}

/** One file with everything in it. Its policy lets only our script run, and lets that reach no other host. */
export async function htmlPieces({
  name,
  title,
  data,
  withoutScripts,
  attachments,
}: PageSpec): Promise<string[]> {
  const read = (file: string): Promise<string> => readFile(packagePath("dist", "pages", file), "utf8");
  const styles = await Promise.all(["theme.css", "diff.css", `${name}.css`].map(read));
  const bundle = await read(`${name}.js`);
  // Inside a script element, a browser acts on these sequences even within a string.
  const script = bundle.replace(/<(?=\/?script|!--)/gi, "\\x3C");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const page = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${raw(styles.join("\n"))}</style>
</head>
<body>
<noscript><pre style="white-space: pre-wrap">${withoutScripts}</pre></noscript>
<div id="page"></div>
<script type="application/json" id="data">${raw(JSON.stringify(data).replaceAll("<", "\\u003c"))}</script>
`;
  const attached = [...(attachments ?? [])].flatMap(([id, text]) => [
    `<script type="text/plain" id="${id}">`,
    text,
    "</script>\n",
  ]);
  return [page.toString(), ...attached, `<script>${script}</script>\n</body>\n</html>\n`];
}
