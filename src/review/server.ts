import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";
import { z } from "zod";
import { codeOf, InputError, messageOf } from "../domain/errors.js";
import { Draft, Judgement } from "../domain/review.js";
import type { Desk } from "./desk.js";
import type { Action } from "./protocol.js";

const LOOPBACK = "127.0.0.1";
const LARGEST_ACTION = 64 * 1024;

const ActionBody: z.ZodType<Action> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("judge"), id: z.string(), judgement: Judgement }),
  z.object({ type: z.literal("skip"), id: z.string() }),
  z.object({ type: z.literal("undo"), id: z.string().optional() }),
  z.object({ type: z.literal("finish") }),
]);

const DraftBody = z.object({ id: z.string(), draft: Draft });

const OTHER_LINK =
  "This link is from an earlier run, or lacks its token. Open the whole link that `mergerate review` printed last. Your verdicts are stored, and it opens where you left off.";

export interface ReviewServer extends AsyncDisposable {
  /** The page's address, with the token. */
  url: string;
  /** Resolves when the reviewer says that they are done. */
  finished: Promise<void>;
}

/** Serves one desk on loopback. Port 0 takes any free one. */
export async function serveDesk(desk: Desk, page: string, port: number): Promise<ReviewServer> {
  // An idle connection that we closed just as the page used it would lose a verdict.
  const server = createServer({ keepAliveTimeout: 0 }).listen(port, LOOPBACK);
  await once(server, "listening").catch((error: unknown) => {
    if (codeOf(error) !== "EADDRINUSE") throw error;
    throw new InputError(`Port ${port} is in use.`, "Choose another with --port, or leave the flag out.");
  });
  const token = randomBytes(24).toString("base64url");
  const bound = (server.address() as AddressInfo).port;
  const finished = new Promise<void>((finish) => {
    const app = guarded(bound).route("/", routes(desk, page, token, finish));
    server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  });
  return {
    url: `http://${LOOPBACK}:${bound}/?token=${token}`,
    finished,
    [Symbol.asyncDispose]: async () => {
      // A browser keeps spare connections open, which would hold the server for minutes.
      const impatience = setTimeout(() => server.closeAllConnections(), 500);
      await once(server.close(), "close");
      clearTimeout(impatience);
    },
  };
}

/** Any web page that the reviewer has open can send requests to loopback, or rebind its own name to it. */
function guarded(port: number): Hono {
  const hosts = [`${LOOPBACK}:${port}`, `localhost:${port}`];
  return new Hono()
    .use(secureHeaders({ xFrameOptions: "DENY", strictTransportSecurity: false }), async (context, next) => {
      const { host = "", origin } = context.req.header();
      if (!hosts.includes(host) || (origin !== undefined && origin !== `http://${host}`)) {
        throw new HTTPException(403, { message: "This server answers only its own page." });
      }
      context.header("Cache-Control", "no-store");
      await next();
    })
    .onError((error, context) =>
      error instanceof HTTPException ? error.getResponse() : context.text(messageOf(error), 500),
    );
}

function routes(desk: Desk, page: string, token: string, finish: () => void): Hono {
  return new Hono()
    .get("/", async (context) =>
      (await timingSafeEqual(token, context.req.query("token") ?? ""))
        ? context.html(page)
        : context.text(OTHER_LINK, 401),
    )
    .use(bearerAuth({ token, invalidToken: { message: OTHER_LINK } }), bodyLimit({ maxSize: LARGEST_ACTION }))
    .post("/draft", async (context) => {
      const { data, error } = DraftBody.safeParse(await context.req.json().catch(() => undefined));
      if (!data) return context.text(z.prettifyError(error), 400);
      desk.keep(data.id, data.draft);
      return context.body(null, 204);
    })
    .get("/desk", async (context) => context.json(await desk.state()))
    .post("/desk", async (context) => {
      const { data: action, error } = ActionBody.safeParse(await context.req.json().catch(() => undefined));
      if (!action) return context.text(z.prettifyError(error), 400);
      if (action.type === "judge" && !desk.judge(action.id, action.judgement)) {
        return context.text("This patch already has your verdict. Reload the page.", 409);
      }
      if (action.type === "skip") desk.skip(action.id);
      if (action.type === "undo") desk.undo(action.id);
      const state = await desk.state();
      if (action.type === "finish") finish();
      return context.json(state);
    });
}
