import { MergerateError } from "../domain/errors.js";

/** Something that the machine or the image lacks. Once it is there, the same command works. */
export class Missing extends MergerateError {}

export class MissingTool extends Missing {
  constructor(name: string, from: "host" | "image" = "host") {
    super(
      `The program ${JSON.stringify(name)} is needed, and it is not ${from === "host" ? "on PATH" : "in the image"}.`,
      from === "host"
        ? "Install it, then run the same command again."
        : "Set `image` in mergerate.yaml to one that has it.",
    );
  }
}
