import { quoted } from "../../toolchains/shell.js";
import { readCompose, startedBy, usualComposeFiles } from "../compose.js";
import { valuesOf } from "../documents.js";
import { serviceKindIn, serviceOfContainer } from "../services.js";
import { flagValue, flagValues, operands } from "./launchers.js";
import { exportAll, type Inner, pathFrom, type Shell, subshell } from "./shell.js";

const VALUED =
  /^(-[efpuvw]|--(env(-file)?|file|project-\w+|profile|publish|user|volume|workdir|name|net(work)?|health-\S+|entrypoint|tmpfs|mount|platform|restart|shm-size|hostname|pull|wait-timeout|exit-code-from|progress|ansi))$/;

/** Notes the servers that a command starts. What it runs in one of compose's containers is run by us in its place. */
export async function openContainers(words: string[], shell: Shell): Promise<Inner[] | undefined> {
  const [program = "", command = ""] = words;
  const { source, job } = shell;
  if (/^(service|systemctl|pg_ctl\w*|redis-server|mongod)$|^\/etc\/init\.d\//.test(program)) {
    const kind = program.startsWith("pg_") ? "postgres" : serviceKindIn(words.slice(0, 3).join(" "));
    // The MySQL that GitHub's machines come with has this password.
    if (kind && !words.includes("stop"))
      job.services.push({ kind, source, ...(kind === "mysql" && { rootPassword: "root" }) });
    return [];
  }
  if (/^(docker|podman)-compose$/.test(program)) return openCompose(words.slice(1), shell);
  if (!/^(docker|podman)$/.test(program)) return undefined;
  if (command === "compose") return openCompose(words.slice(2), shell);
  if (command !== "run") return undefined;
  const [image = ""] = operands(words.slice(2), VALUED, 1).found;
  const ports = flagValues(words, /^(-p|--publish)$/);
  job.services.push(
    ...serviceOfContainer({ image, variables: variablesGiven(words), ports, host: undefined, source }),
  );
  return [];
}

async function openCompose(words: string[], outer: Shell): Promise<Inner[]> {
  const { tree, cwd, source } = outer;
  const {
    found: [command = ""],
    rest,
  } = operands(words, VALUED, 1);
  if (!["up", "start", "run", "exec"].includes(command)) return [];
  const values = valuesOf([...outer.variables.values()]);
  const named = flagValues(words.slice(0, words.length - rest.length), /^(-f|--file)$/);
  const given = [...named, ...(named.length === 0 ? (values.COMPOSE_FILE?.split(":") ?? []) : [])];
  const files =
    given.length > 0 ? given.map((path) => pathFrom(cwd, path)) : usualComposeFiles([cwd, "."], tree);
  const services = await readCompose(files, values, tree);
  const isInside = command === "run" || command === "exec";
  const { found: names, rest: inner } = operands(rest, VALUED, isInside ? 1 : undefined);
  const servers = startedBy(names, services).flatMap((service) => service.servers);
  const service = services.find(({ name }) => name === names[0]);
  if (!isInside || !service || service.servers.length > 0) {
    outer.job.services.push(...servers);
    return isInside ? [{ text: quoted(...inner), shell: subshell(outer) }] : [];
  }
  // Between containers, published ports play no part.
  outer.job.services.unshift(...servers.map((server) => ({ ...server, port: undefined })));
  const own = rest.slice(0, rest.length - inner.length);
  const shell = subshell(outer, { cwd: service.folder, callers: [...outer.callers, ""] });
  const flagged = Object.entries(variablesGiven(own)).map(([name, value]) => ({ name, value, source }));
  exportAll([...service.variables, ...flagged], shell);
  return [{ text: quoted(...[flagValue(own, /^--entrypoint$/) ?? []].flat(), ...inner), shell }];
}

function variablesGiven(words: string[]): Record<string, string> {
  const settings = flagValues(words, /^(-e|--env)$/).filter((word) => word.includes("="));
  return Object.fromEntries(settings.map((word) => word.split(/=(.*)/s, 2)));
}
