import { MergerateError } from "../domain/errors.js";

export class MissingTool extends MergerateError {
  constructor(name: string, from: "host" | "image" = "host") {
    super(
      `The program ${JSON.stringify(name)} is needed, and it is not ${from === "host" ? "on PATH" : "in the image"}.`,
      from === "host"
        ? "Install it, then run the same command again."
        : "Set `image` in mergerate.yaml to one that has it.",
    );
  }
}
