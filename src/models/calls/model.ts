import { InputError } from "../../domain/errors.js";
import type { Provider } from "../../domain/provider.js";
import type { ModelAccess } from "../access.js";
import { requireProvider, splitProvider } from "../providers.js";

/** A model that we call ourselves. */
export interface Model {
  id: string;
  provider: Provider;
}

/** `name` is `PROVIDER/MODEL`, or a model whose name tells its maker. `user` says what needs it, for messages. */
export function chooseModel(name: string, { providers }: ModelAccess, user: string): Model {
  const { model: id, provider } = splitProvider(name, providers);
  if (provider && id) return { id, provider: requireProvider(providers, provider.name, user) };
  throw new InputError(
    `It is not clear who serves the model ${JSON.stringify(name)}.`,
    `Write PROVIDER/MODEL, with one of ${providers.map((known) => known.name).join(", ")}. For Ollama or llama.cpp, add its address under \`providers\` in your own configuration.`,
  );
}
