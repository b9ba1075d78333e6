import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { z } from "zod";
import { InputError } from "../../domain/errors.js";
import { isWithin } from "../paths.js";

export type BaseImage =
  | { name: string }
  | {
      dockerfile: string;
      /** The devcontainer's own folder, if it has one. Never the repository, whose files hold the fixes. */
      context: string | undefined;
      options: string[];
    };

/** Only what names an image is read. Mounts, `runArgs` and commands would give the repository a hold on the host. */
const Devcontainer = z.object({
  image: z.string().regex(/^\w/).optional(),
  dockerFile: z.string().optional(),
  build: z
    .object({
      dockerfile: z.string().optional(),
      target: z.string().optional(),
      args: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
});

const NEXT = "Mend it, or set `image` in mergerate.yaml to an image or to `default`.";

/** The image of the repository's devcontainer. One that Compose describes names none. */
export function devcontainerImage(root: string): BaseImage | undefined {
  const own = join(root, ".devcontainer");
  const file = [join(own, "devcontainer.json"), join(root, ".devcontainer.json")].find((path) =>
    existsSync(path),
  );
  if (!file) return undefined;
  const { image, build, dockerFile } = readDevcontainer(file);
  if (image) return { name: image };
  const named = build?.dockerfile ?? dockerFile;
  if (!named) return undefined;
  const dockerfile = resolve(dirname(file), named);
  if (!existsSync(dockerfile) || !isWithin(realpathSync(root), realpathSync(dockerfile))) {
    throw new InputError(`${file}: the Dockerfile ${JSON.stringify(named)} is not in the repository.`, NEXT);
  }
  const isPlainFolder =
    dirname(file) === own && realpathSync(own) === join(realpathSync(root), ".devcontainer");
  return {
    dockerfile,
    context: isPlainFolder ? own : undefined,
    options: [
      ...Object.entries(build?.args ?? {}).map(([name, value]) => `--build-arg=${name}=${value}`),
      ...(build?.target ? [`--target=${build.target}`] : []),
    ],
  };
}

function readDevcontainer(file: string): z.infer<typeof Devcontainer> {
  const errors: ParseError[] = [];
  const text = new TextDecoder().decode(readFileSync(file));
  const settings = Devcontainer.safeParse(parse(text, errors, { allowTrailingComma: true }));
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw new InputError(
      `Cannot read ${JSON.stringify(file)}: ${printParseErrorCode(error.error)} on line ${line}.`,
      NEXT,
    );
  }
  if (!settings.success) throw new InputError(`${file}: ${z.prettifyError(settings.error)}`, NEXT);
  return settings.data;
}
