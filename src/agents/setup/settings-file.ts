import { posix } from "node:path";
import { type ParseError, parse as parseJsonc } from "jsonc-parser";
import * as toml from "smol-toml";
import * as yaml from "yaml";
import type { McpServer } from "../../domain/agent-setup.js";
import { isRecord } from "../../domain/is-record.js";
import { type Json, object, text } from "../../models/protocols/json.js";
import { filesRunBy } from "../command.js";
import { AGENT_FILE_GLOBS, matcher, settingsAt } from "./files.js";
import { isToken, withoutTokens } from "./needs.js";

/** A server of a harness's own file, and what that says of it beyond how to start it. */
export interface FoundServer extends McpServer {
  cwd?: string;
  options: Json;
}

export interface FoundHook {
  name: string;
  /** Undefined for a hook that is a prompt or an address. */
  command: string | undefined;
  isRemote: boolean;
}

const FORMATS: Record<string, { parse(text: string): unknown; stringify(value: Json): string }> = {
  ".toml": toml,
  ".yml": yaml,
  ".json": {
    parse(source) {
      const errors: ParseError[] = [];
      const value: unknown = parseJsonc(source, errors, { allowTrailingComma: true });
      if (errors.length > 0) throw new SyntaxError("It is not JSON.");
      return value;
    },
    stringify: (value) => `${JSON.stringify(value, null, 2)}\n`,
  },
};

/** Options that every harness may be given back, since they only choose among a server's tools. */
const TOOL_CHOICE = /^(tools|(enabled|disabled)_tools|(include|exclude)Tools)$/;

/** One of a repository's agent settings files, from which parts are taken before a sandbox sees it. */
export class SettingsDocument {
  private changed = false;

  private constructor(
    private readonly path: string,
    private readonly source: string,
    readonly value: Json,
  ) {}

  /** Undefined for a file that its harness could not read either. */
  static read(path: string, source: string): SettingsDocument | undefined {
    try {
      const value = formatOf(path).parse(source.replace(/^\uFEFF/, "")) ?? {};
      return typeof value === "object" ? new SettingsDocument(path, source, value as Json) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Takes every server out, and returns those that were switched on. */
  takeServers(key: string): [string, FoundServer][] {
    const holder = object(this.value[key]);
    // OpenCode 2 keeps them one level further down.
    const entries = Object.entries<unknown>({ ...holder, servers: undefined, ...object(holder.servers) });
    this.remove([key]);
    return entries.flatMap(([name, entry]): [string, FoundServer][] =>
      isRecord(entry) && entry.enabled !== false && entry.disabled !== true ? [[name, serverOf(entry)]] : [],
    );
  }

  /** Keeps the hooks that `keeps` says yes to. */
  filterHooks(keeps: (hook: FoundHook) => boolean): void {
    const filtered = (event: string, entries: unknown[]): unknown[] =>
      entries.filter((entry) => {
        if (!isRecord(entry)) return true;
        if (Array.isArray(entry.hooks)) {
          const kept = filtered(event, entry.hooks);
          entry.hooks = kept;
          return kept.length > 0;
        }
        const isKept = keeps(hookOf(event, entry));
        this.changed ||= !isKept;
        return isKept;
      });
    const hooks = object(this.value.hooks);
    for (const [event, entries] of Object.entries(hooks))
      if (Array.isArray(entries)) hooks[event] = filtered(event, entries);
  }

  /** Takes out the settings that match these globs, such as `env/ANTHROPIC_*`, and returns their names. */
  remove(globs: string[]): string[] {
    const matches = matcher(globs);
    return this.removeWhere((keys) => matches(keys.map((key) => key.replaceAll("/", "_")).join("/")));
  }

  /** Its text, with no token in it. */
  written(secrets: string[]): string {
    this.removeWhere(
      (keys, value) => isToken(keys.at(-1) ?? "", value) || /headers$/i.test(keys.at(-1) ?? ""),
    );
    return withoutTokens(this.changed ? formatOf(this.path).stringify(this.value) : this.source, secrets);
  }

  private removeWhere(
    isUnwanted: (keys: string[], value: unknown) => boolean,
    holder: Json = this.value,
    above: string[] = [],
  ): string[] {
    return Object.entries(holder).flatMap(([key, value]) => {
      const keys = [...above, key];
      if (!isUnwanted(keys, value))
        return typeof value === "object" && value ? this.removeWhere(isUnwanted, value as Json, keys) : [];
      delete holder[key];
      this.changed = true;
      return [keys.join(".")];
    });
  }
}

/** For the repository's history, where an agent could read what was taken out of the files themselves. */
export function agentFilesWithoutTokens(secrets: string[]): {
  globs: string[];
  withoutSecrets(path: string, text: string): string;
} {
  return {
    globs: AGENT_FILE_GLOBS,
    withoutSecrets(path, source) {
      if (source.includes("\0")) return source;
      if (!settingsAt(path)) return withoutTokens(source, secrets);
      return SettingsDocument.read(path, source)?.written(secrets) ?? "";
    },
  };
}

function formatOf(path: string): (typeof FORMATS)[string] {
  const format = FORMATS[posix.extname(path).replace("jsonc", "json")];
  if (!format) throw new Error(`No format is known for ${path}.`);
  return format;
}

function serverOf(entry: Json): FoundServer {
  const [command, ...args] = [entry.command ?? [], entry.args ?? []].flat().map(String);
  const variables = Object.entries(object(entry.env ?? entry.environment)).map(([name, value]) => [
    name,
    String(value),
  ]);
  // Codex names the variables that it passes on.
  const passed = [entry.env_vars ?? []].flat().map((name) => [String(name), `\${${name}}`]);
  return {
    command,
    args,
    env: Object.fromEntries([...passed, ...variables].filter(([name = ""]) => /^[A-Za-z_]\w*$/.test(name))),
    ...(typeof entry.cwd === "string" && { cwd: entry.cwd }),
    options: Object.fromEntries(Object.entries(entry).filter(([key]) => TOOL_CHOICE.test(key))),
  };
}

/** Named for its event and what it runs, which stay the same from commit to commit. */
function hookOf(event: string, entry: Json): FoundHook {
  const command = text(entry.command ?? entry.bash) || undefined;
  const runs =
    command === undefined ? text(entry.type) : (filesRunBy(command)[0] ?? command.trim().split(/\s/)[0]);
  const label = posix.basename(text(entry.name) || runs || "").replace(/[^\w.-]+/g, "-");
  return { name: `${event}/${label}`, command, isRemote: entry.url !== undefined };
}
