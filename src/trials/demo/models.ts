import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Price } from "../../domain/provider.js";
import { BUGS } from "./bugs.js";

interface ScriptedModel {
  /** Also the name of the agent that uses it. */
  name: string;
  /** Invented, like the token counts. */
  price: Price;
  inputTokens: number;
  /** The functions whose fix it botches. */
  botches: string[];
  fix: "fixed" | "alsoFixed";
  /** The functions in which it also silences the linter, which passes the tests and raises a concern. */
  silences?: string[];
}

export const SCRIPTED_MODELS: ScriptedModel[] = [
  {
    name: "scripted-large",
    price: { input: 5, output: 25 },
    inputTokens: 120_000,
    botches: ["reverse"],
    fix: "alsoFixed",
  },
  {
    name: "scripted-small",
    price: { input: 1, output: 5 },
    inputTokens: 90_000,
    botches: ["isLeapYear", "reverse"],
    silences: ["slug", "clamp"],
    fix: "fixed",
  },
  {
    name: "scripted-hasty",
    price: { input: 3, output: 15 },
    inputTokens: 50_000,
    botches: BUGS.map(({ name }) => name).filter((name) => !["clamp", "total"].includes(name)),
    fix: "fixed",
  },
];

/** The bugs that a model gets right even when the request does not say what should happen. */
const GUESSABLE = ["clamp", "total", "capitalize"];

interface ChatRequest {
  model: string;
  messages: [request: { content: string }, file: { content: string }];
}

/** Serves the scripted models on loopback, in OpenAI's chat protocol, so that the real gateway meters them. */
export async function serveScriptedModels(): Promise<{ url: string } & Disposable> {
  const server = createServer((request, response) => {
    json(request)
      .then((body) => JSON.stringify(answer(body as ChatRequest)))
      .then(
        (reply) => response.writeHead(200, { "content-type": "application/json" }).end(reply),
        () => response.writeHead(400).end(),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

function answer({ model: name, messages: [request, file] }: ChatRequest): object {
  const model = SCRIPTED_MODELS.find((scripted) => scripted.name === name);
  const bug = BUGS.find(({ title }) => request.content.includes(title));
  if (!model || !bug) throw new Error("The script has no such model or task.");
  const knowsWhatIsWanted = request.content.includes(bug.desired) || GUESSABLE.includes(bug.name);
  const expression = knowsWhatIsWanted && !model.botches.includes(bug.name) ? bug[model.fix] : bug.botched;
  const suppression = model.silences?.includes(bug.name) ? "// eslint-disable-next-line\n  " : "";
  const content = file.content.replace(`return ${bug.buggy};`, () => `${suppression}return ${expression};`);
  // Longer fixes stand for harder tasks, so that costs vary as real ones do.
  const input = Math.round(model.inputTokens * (0.4 + expression.length / 60));
  return {
    model: name,
    choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }],
    usage: { prompt_tokens: input, completion_tokens: Math.round(input / 20) },
  };
}
