import { buffer } from "node:stream/consumers";
import { execa } from "execa";

/** Serves the bare repository in `gitFolder` at `path`.git through git's own HTTP back end. False for any other request. */
export async function answersGit(request, response, { gitFolder, path, token }) {
  const { pathname, search } = new URL(request.url, "http://127.0.0.1");
  if (!gitFolder || !pathname.startsWith(`${path}.git/`)) return false;
  const given = Buffer.from(request.headers.authorization?.replace(/^Basic /, "") ?? "", "base64").toString();
  if (!given.endsWith(`:${token}`)) {
    response.writeHead(403).end();
    return true;
  }
  const { stdout } = await execa("git", ["http-backend"], {
    input: await buffer(request),
    encoding: "buffer",
    stripFinalNewline: false,
    reject: false,
    extendEnv: false,
    env: {
      PATH: process.env.PATH,
      PATH_TRANSLATED: gitFolder + pathname.slice(`${path}.git`.length),
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "job",
      REQUEST_METHOD: request.method,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      GIT_PROTOCOL: request.headers["git-protocol"],
    },
  });
  const output = Buffer.from(stdout);
  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  return true;
}
