import pLimit from "p-limit";
import type { PageDesk } from "./page-desk.js";

/** One request at a time, so that an older draft never overtakes a newer. */
const inTurn = pLimit(1);
let newestDraft: object | undefined;

export const servedDesk: PageDesk = {
  act: async (action) => (await inTurn(ask, "/desk", action)).json(),
  keep(id, draft) {
    const body = { id, draft };
    newestDraft = body;
    // The next verdict tells of a server that has stopped.
    inTurn(() => (newestDraft === body ? ask("/draft", body) : undefined)).catch(() => {});
  },
};

async function ask(path: string, body: object | undefined): Promise<Response> {
  const token = new URLSearchParams(location.search).get("token");
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    keepalive: path === "/draft",
  }).catch(() => {
    throw new Error(
      "The server has stopped. Earlier verdicts are stored. Run `mergerate review` and open its link, to go on with this patch.",
    );
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
