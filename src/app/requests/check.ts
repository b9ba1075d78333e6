import { InputError } from "../../domain/errors.js";
import type { ChangeType } from "../../domain/task.js";
import { parseObject } from "../../models/protocols/json.js";
import { checkFields, type RequestCheck } from "../../requests/check.js";

export interface CheckOptions {
  /** The request, or the JSON that an agent gives its prompt hook. */
  request: string;
  type?: ChangeType | undefined;
}

/** Says which valuable field a request lacks. It needs no repository and no model. */
export function checkRequest({ request, type }: CheckOptions): RequestCheck {
  const prompt = parseObject(request)?.prompt;
  const text = typeof prompt === "string" ? prompt : request;
  if (text.trim() !== "") return checkFields(text, type);
  throw new InputError(
    "The request is empty.",
    'Give it on standard input, as in: echo "crashes on empty input" | mergerate requests check',
  );
}
