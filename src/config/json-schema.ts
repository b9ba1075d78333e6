import { z } from "zod";
import { Config, RepositorySettings } from "./schema.js";

/** The JSON Schema of a configuration file, made from the same definitions that check one. */
export function jsonSchema(file: "repository" | "own"): object {
  return z.toJSONSchema(file === "own" ? Config : RepositorySettings, { io: "input", target: "draft-7" });
}
