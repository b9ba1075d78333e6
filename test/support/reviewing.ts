import { EventEmitter, once } from "node:events";
import { review } from "../../src/app/review.js";
import { cleanEnvironment } from "./cli.js";

export function placeOf(repository) {
  return { directory: repository.path, env: cleanEnvironment(repository.home) };
}

/** A running review server, with the requests that its page makes. */
export async function startReview(repository, options = {}) {
  const controller = new AbortController();
  const events = new EventEmitter();
  const onListening = (address) => void events.emit("listening", address);
  const result = review({ ...placeOf(repository), ...options, signal: controller.signal, onListening });
  const [url] = await Promise.race([once(events, "listening"), result]);
  const headers = { Authorization: `Bearer ${new URL(url).searchParams.get("token")}` };
  const send = (action) =>
    fetch(new URL("/desk", url), { method: action ? "POST" : "GET", headers, body: JSON.stringify(action) });
  const act = async (action) => (await send(action)).json();

  /** Judges every card as `judge` says, and returns the cards. */
  async function judgeAll(judge) {
    const cards = [];
    for (let { card } = await act(); card; ) {
      cards.push(card);
      const judgement = { seconds: 60, recognised: false, ...judge(card) };
      ({ card } = await act({ type: "judge", id: card.id, judgement }));
    }
    return cards;
  }

  const stop = () => {
    controller.abort();
    return result;
  };
  return { url, headers, send, act, judgeAll, result, stop, [Symbol.asyncDispose]: stop };
}

export function addedText(card) {
  return card.files
    .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === "+")))
    .join("\n");
}

/** Waits until the page takes verdicts. */
export const takesVerdicts = (page) => page.locator(".verdict[aria-disabled=false]").first().waitFor();

/** Presses a key once the page takes verdicts, and waits until it counts this many. */
export async function press(page, key, reviewed) {
  if (key !== "u") await takesVerdicts(page);
  await page.keyboard.press(key);
  await page
    .getByRole("status")
    .getByText(new RegExp(`^${reviewed} reviewed`))
    .waitFor();
}
