import { z } from "zod";

export const ServiceKind = z.enum(["postgres", "mysql", "mariadb", "redis", "mongodb"]);
export type ServiceKind = z.infer<typeof ServiceKind>;

export const HOST_NAME = /^\w[\w.-]*$/;

/** A server that the user's own commands start. */
export const CommandService = z.strictObject({
  start: z
    .string()
    .describe("Starts it, in the foreground or not. $SERVICE_DIR is an empty folder for its data."),
  ready: z.string().describe("Succeeds once it can be used."),
});
export type CommandService = z.infer<typeof CommandService>;

/** A server that we know how to start. What is absent takes that server's usual value. */
export const BuiltInService = z.strictObject({
  kind: ServiceKind,
  image: z
    .string()
    .regex(/^\w\S*$/, "Expected the name of a container image")
    .optional()
    .describe("Its image under a container engine. Elsewhere, the tag chooses among installed versions."),
  user: z.string().optional(),
  password: z.string().optional(),
  rootPassword: z.string().optional().describe("Of MySQL's or MariaDB's root, where the user is another."),
  database: z.string().optional(),
  port: z.number().int().min(1024).max(65535).optional(),
  host: z
    .string()
    .regex(HOST_NAME, "Expected a host name")
    .optional()
    .describe("A name that leads to it, besides localhost and the service's own."),
  /** The file that states it. One that mergerate.yaml asks for has none. */
  source: z.string().optional(),
});
export type BuiltInService = z.infer<typeof BuiltInService>;

/** A server that tests need. Each sandbox starts its own, before the tests or the agent. */
export const Service = z.union([CommandService, BuiltInService]);
export type Service = z.infer<typeof Service>;
export type Services = Record<string, Service>;

export function builtInAmong(services: Services = {}): [name: string, service: BuiltInService][] {
  return Object.entries(services).filter((entry): entry is [string, BuiltInService] => "kind" in entry[1]);
}

const Text = z.union([z.string(), z.number()]).optional();
const BuiltInSetting = BuiltInService.omit({ source: true }).extend({
  kind: ServiceKind.optional().describe("Needed unless it is the service's name."),
  password: Text,
  rootPassword: Text,
});
const FORMS = `Give one of ${ServiceKind.options.join(", ")}; or a map with that \`kind\` and any of user, password, database, port, host and image; or \`start\` and \`ready\` commands`;

/** `services` in mergerate.yaml. */
export const ServiceSettings = z
  .record(z.string(), z.union([ServiceKind, z.null(), CommandService, BuiltInSetting], FORMS))
  .superRefine((settings, context) => {
    for (const [name, input] of Object.entries(settings)) {
      const isClear = typeof input === "string" || (input && ("start" in input || input.kind));
      if (!isClear && !ServiceKind.safeParse(name).success)
        context.addIssue({ code: "custom", path: [name], input, message: FORMS });
    }
  });
export type ServiceSettings = z.infer<typeof ServiceSettings>;

/** The services that the settings ask for, with their brief forms written out. */
export function servicesSetIn(settings: ServiceSettings): Services {
  const written = Object.entries(settings).map(([name, setting]) => {
    const fields = typeof setting === "string" ? { kind: setting } : setting;
    if (fields && "start" in fields) return [name, fields];
    const texts = Object.entries(fields ?? {}).map(([key, value]) => [
      key,
      key === "port" ? value : `${value}`,
    ]);
    return [name, BuiltInService.parse({ kind: name, ...Object.fromEntries(texts) })];
  });
  return Object.fromEntries(written);
}
