import { copyFile, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { digest } from "../../domain/digest.js";
import { MergerateError } from "../../domain/errors.js";
import type { Emit } from "../../domain/events.js";
import { remember } from "../../domain/remember.js";
import type { Scratch } from "../../files/scratch.js";
import { locate } from "../lending/locate.js";
import { MissingTool } from "../missing-tool.js";
import type { LanguageTools } from "../needs.js";
import { certificateFiles } from "../variables.js";
import type { BaseImage } from "./devcontainer.js";
import { type Addition, additionOf, dockerfileOf, hidesVersion } from "./dockerfile.js";
import type { Engine } from "./engine.js";

export interface Image {
  id: string;
  /** Scripts of the host that stand alone, such as a team's own agent, by the name or path asked for. */
  scripts: Record<string, string>;
}

const ALWAYS = ["node", "git"];
const LIST_MISSING = 'for tool; do command -v "$tool" >/dev/null || echo "$tool"; done';
const VERSION_SECONDS = 120;
const CHOOSE_ANOTHER = "Set `image` in mergerate.yaml to an image that has what is needed.";

/** CI files mean Docker Hub by a name without a registry, which Podman does not assume. */
function inFull(name: string): string {
  return /^([^/]*[.:][^/]*|localhost)\//.test(name) ? name : `docker.io/${name}`;
}

/** Images that hold what a box asks for: a base, and one layer on it for each tool that it lacks. */
export class Images {
  private readonly bases = new Map<string, Promise<string>>();
  private readonly images = new Map<string, Promise<Image>>();

  constructor(
    private readonly engine: Engine,
    private readonly scratch: Scratch,
    private readonly emit: Emit,
    private readonly languages: LanguageTools[],
  ) {}

  /** The id of a base image, pulled or built if need be. */
  base(image: BaseImage): Promise<string> {
    return remember(this.bases, digest(image), () =>
      "name" in image ? this.pull(image.name) : this.buildBase(image),
    );
  }

  async holding(base: BaseImage, tools: string[]): Promise<Image> {
    const id = await this.base(base);
    const wanted = [...new Set([...ALWAYS, ...tools])].sort();
    return remember(this.images, digest([id, wanted]), () => this.complete(id, wanted));
  }

  private async complete(base: string, tools: string[]): Promise<Image> {
    const additions: Addition[] = [];
    const scripts: Record<string, string> = {};
    for (const tool of await this.missing(base, tools)) {
      const onHost = await locate(tool, this.engine.env);
      const name = basename(tool);
      const version = onHost && hidesVersion(name, onHost) ? await this.askVersion(onHost, base) : undefined;
      const addition = additionOf(name, onHost, this.languages, version);
      if (addition) additions.push(addition);
      else if (onHost && (await readFile(onHost)).subarray(0, 2).toString() === "#!") scripts[tool] = onHost;
      else throw new MissingTool(tool, "image");
    }
    if (additions.length === 0) return { id: base, scripts };

    await using context = await this.scratch.folder("image");
    const certificates = certificateFiles(this.engine.env);
    for (const [name, file] of Object.entries(certificates)) await copyFile(file, join(context.path, name));
    // BuildKit takes no bare id after FROM.
    const named = `localhost/mergerate:base-${digest(base)}`;
    await this.engine.ask(["tag", base, named]);
    const dockerfile = dockerfileOf(named, additions, Object.keys(certificates));
    await writeFile(join(context.path, "Dockerfile"), dockerfile);
    const tag = `localhost/mergerate:${digest(dockerfile)}`;
    const purpose = `an image with ${additions.map(({ name }) => name).join(", ")}`;
    return { id: (await this.idOf(tag)) ?? (await this.build(tag, [context.path], purpose)), scripts };
  }

  /** No agent starts outside a sandbox. One that was built for another system does not start in this one. */
  private async askVersion(program: string, image: string): Promise<string | undefined> {
    const { failed, stdout } = await this.engine.ask(
      [
        ...this.engine.runArguments("none"),
        `--volume=${program}:/mergerate/program:ro`,
        "--tmpfs=/tmp:exec,mode=1777",
        image,
        "-c",
        "HOME=/tmp /mergerate/program --version",
      ],
      VERSION_SECONDS,
    );
    if (!failed) return stdout;
    const message = `${program} does not run in a container, so the image gets npm's latest release of it. To choose another, give the agent a \`version\`.`;
    this.emit({ type: "notice", level: "warning", message });
    return undefined;
  }

  private async missing(image: string, tools: string[]): Promise<string[]> {
    const reply = await this.engine.ask([
      ...this.engine.runArguments("none"),
      image,
      "-c",
      LIST_MISSING,
      "sh",
      ...tools,
    ]);
    if (reply.failed)
      throw new MergerateError(
        `No container starts: ${reply.said}`,
        "Check that the image has /bin/sh, and that the engine can run it.",
      );
    return reply.stdout.split("\n").filter(Boolean);
  }

  private async pull(name: string): Promise<string> {
    const present = await this.idOf(name);
    if (present) return present;
    this.emit({ type: "stage", message: `Pulling the image ${name}` });
    const { said } = await this.engine.ask(["pull", "--", inFull(name)]);
    const id = await this.idOf(name);
    if (id) return id;
    throw new MergerateError(
      `The image ${JSON.stringify(name)} cannot be pulled: ${said}`,
      "Check its name, the network and your login to its registry.",
    );
  }

  private async buildBase({
    dockerfile,
    context,
    options,
  }: Exclude<BaseImage, { name: string }>): Promise<string> {
    await using empty = await this.scratch.folder("image");
    const tag = `localhost/mergerate:devcontainer-${digest([dockerfile, options])}`;
    return await this.build(
      tag,
      [...options, "--file", dockerfile, context ?? empty.path],
      "the devcontainer",
    );
  }

  private async build(tag: string, args: string[], purpose: string): Promise<string> {
    this.emit({ type: "stage", message: `Building ${purpose}` });
    const { failed, said } = await this.engine.ask([
      "build",
      "--network=host",
      "--force-rm",
      "--tag",
      tag,
      ...args,
    ]);
    const id = failed ? undefined : await this.idOf(tag);
    if (id) return id;
    throw new MergerateError(`Building ${purpose} failed:\n${said}`, CHOOSE_ANOTHER);
  }

  private async idOf(name: string): Promise<string | undefined> {
    const { failed, stdout } = await this.engine.ask(["image", "inspect", "--format", "{{.Id}}", "--", name]);
    return failed ? undefined : stdout;
  }
}
