import {
  type AndOr,
  type Assignment,
  type Command,
  forEachChild,
  type If,
  parse,
  type SyntaxNode,
  type Word,
} from "unbash";
import { quoted } from "../../toolchains/shell.js";
import { readEnvFile } from "../env-files.js";
import { truthOf } from "./conditions.js";
import { purposeOfWriting } from "./purposes.js";
import { ASSIGNMENT, type Field, placeOf, run } from "./run.js";
import { type Call, expanded, fieldsOf, pathFrom, type Shell, subshell, UNKNOWN } from "./shell.js";

const DEEPEST = 24;

/** The commands that a script comes to, in order. It leaves `shell` as the script would. */
export async function follow(script: string, shell: Shell): Promise<Call[]> {
  if (shell.callers.length > DEEPEST) return [];
  const text = script.replaceAll("\r\n", "\n");
  return new Reading(text).all(parse(text).commands, shell);
}

class Reading {
  constructor(private readonly script: string) {}

  async all(nodes: readonly SyntaxNode[], shell: Shell): Promise<Call[]> {
    const calls: Call[] = [];
    for (const node of nodes) calls.push(...(await this.one(node, shell)));
    return calls;
  }

  private async one(node: SyntaxNode, shell: Shell): Promise<Call[]> {
    if (shell.job.allowance.commands-- <= 0) return [];
    switch (node.type) {
      case "Statement": {
        const calls = await this.one(node.command, shell);
        // No process outlives its step here.
        if (node.background) shell.job.leavesProcesses ||= calls.some(({ purpose }) => purpose === "prepare");
        return node.background ? [] : calls;
      }
      case "Command":
        return this.command(node, shell);
      case "CompoundList":
        return this.all(node.commands, shell);
      case "BraceGroup":
        return this.one(node.body, shell);
      case "Subshell":
        return this.one(node.body, subshell(shell));
      case "Function":
        shell.functions.set(node.name.value, this.textOf(node.body));
        return [];
      case "If":
        return this.conditional(node, shell);
      case "AndOr":
        return this.chain(node, shell);
      default:
        return this.whole(node, shell);
    }
  }

  private async chain(node: AndOr, shell: Shell): Promise<Call[]> {
    const [first, ...rest] = node.commands;
    const truth = first && truthOf(first, shell);
    const isAlternative = node.operators.includes("||");
    if (truth !== undefined && rest.length === 1) return truth === isAlternative ? [] : this.all(rest, shell);
    const text = this.textOf(node);
    // These change the shell, and what follows them is only for their failure.
    if (first && node.operators[0] === "||" && /^(cd|pushd|source|\.) /.test(text))
      return this.one(first, shell);
    if (first && node.operators.lastIndexOf("||") === 0 && (await this.isNeverRun(first, shell)))
      return this.all(node.commands, shell);
    return isAlternative || /^(\[|test )/.test(text)
      ? this.whole(node, shell)
      : this.all(node.commands, shell);
  }

  /** What we never run cannot succeed, so its alternative is taken, as in `docker start db || make database`. */
  private async isNeverRun(node: SyntaxNode, shell: Shell): Promise<boolean> {
    const calls = await this.one(
      node,
      subshell(shell, { job: { ...shell.job, variables: [], services: [] } }),
    );
    return calls.length > 0 && calls.every(({ purpose }) => purpose === "publish");
  }

  private async conditional(node: If, shell: Shell): Promise<Call[]> {
    for (const { clause, then } of [node, ...node.elif]) {
      const truth = truthOf(clause, shell);
      if (truth === undefined) return this.whole(node, shell);
      if (truth) return this.one(then, shell);
    }
    return node.else ? this.one(node.else, shell) : [];
  }

  /** A compound command is kept in one piece if all that it does is prepare. Otherwise only its other calls count. */
  private async whole(node: SyntaxNode, outer: Shell): Promise<Call[]> {
    const shell = subshell(outer);
    if (node.type === "For") this.set(node.name.value, UNKNOWN, undefined, shell);
    const calls: Call[] = [];
    let text = "";
    let copied = node.pos;
    for (const command of commandsIn(node)) {
      const own = await this.one(command, shell);
      calls.push(...own);
      const [only] = own;
      const isPlain =
        own.length === 1 &&
        only?.cwd === shell.cwd &&
        !only.text.includes("\n") &&
        command.prefix.length === 0;
      text +=
        this.script.slice(copied, command.pos) +
        (isPlain ? only.text : this.script.slice(command.pos, command.end));
      copied = command.end;
    }
    text += this.script.slice(copied, endOf(node));
    const others = calls.filter(({ purpose }) => purpose !== "prepare" && purpose !== "idle");
    if (others.length > 0) return others;
    const isWaiting = calls.some(({ words }) => words[0] === "sleep");
    const acts =
      calls.some(({ purpose }) => purpose === "prepare") ||
      (node.type === "Redirected" && writesFile(node, shell));
    return acts && !isWaiting
      ? [{ ...placeOf(outer), purpose: purposeOfWriting(outer.callers), words: [], text }]
      : [];
  }

  private async command(node: Command, outer: Shell): Promise<Call[]> {
    const assignments = node.prefix.filter((part) => part.type === "Assignment");
    const shell = node.name && assignments.length > 0 ? subshell(outer) : outer;
    for (const assignment of assignments) this.assign(assignment, shell, node.name !== undefined);
    if (!node.name) return [];
    if (/^(export|declare|local|readonly)$/.test(node.name.value)) {
      for (const word of node.args) this.declare(word, shell, node.name.value === "export");
      return [];
    }
    const fields = [node.name, ...node.args].flatMap((word) => fieldsIn(word, shell));
    const words = fields.map(({ value }) => value);
    const redirects = node.redirects.map((redirect) => this.script.slice(redirect.pos, redirect.end));
    if (redirects.some((text) => text.includes("GITHUB_ENV"))) await leaveForLaterSteps(node, words, shell);
    const ending = ["", ...redirects].join(" ") + this.script.slice(node.end, endOf(node));
    const calls = await run(fields, shell, follow);
    const [only] = calls;
    if (!only || calls.length > 1) return calls;
    const purpose =
      only.purpose === "idle" && writesFile(node, shell) ? purposeOfWriting(shell.callers) : only.purpose;
    return [{ ...only, purpose, text: only.text + ending }];
  }

  private declare(word: Word | Assignment, shell: Shell, isExported: boolean): void {
    const [, name = word.text, value] =
      (word.type === "Word" && ASSIGNMENT.exec(expanded(word, shell))) || [];
    const earlier = shell.variables.get(name);
    if (word.type === "Assignment") this.assign(word, shell, isExported);
    else if (value !== undefined) this.set(name, value, undefined, shell, isExported);
    else if (earlier && isExported) shell.variables.set(name, { ...earlier, isExported });
  }

  private assign({ name, value, text }: Assignment, shell: Shell, isExported: boolean): void {
    this.set(name, value.type === "Word" ? expanded(value, shell) : UNKNOWN, text, shell, isExported);
  }

  private set(name: string, value: string, text: string | undefined, shell: Shell, isExported = false): void {
    const wasExported = shell.variables.get(name)?.isExported ?? false;
    // The order of the variables is that in which their texts can be run.
    shell.variables.delete(name);
    shell.variables.set(name, {
      name,
      value,
      text,
      source: shell.source,
      isExported: isExported || wasExported,
    });
  }

  private textOf(node: SyntaxNode): string {
    return this.script.slice(node.pos, endOf(node));
  }
}

/** A word keeps its variables, which mergerate.yaml may set otherwise, unless it uses a script's arguments. */
function fieldsIn(word: Word | Assignment, shell: Shell): Field[] {
  if (word.type === "Assignment") return [{ value: word.text, text: word.text }];
  const values = fieldsOf(word, shell);
  const isKept = values.length === 1 && !/\$\{?([\d@*#]|BASH_SOURCE)/.test(word.text);
  return values.map((value) => ({ value, text: isKept ? word.text : quoted(value) }));
}

async function leaveForLaterSteps(node: Command, words: string[], shell: Shell): Promise<void> {
  const { source, job } = shell;
  const [program, file] = words;
  if (program === "cat" && file)
    job.variables.push(...(await readEnvFile(pathFrom(shell.cwd, file), shell.tree)));
  const documents = node.redirects.flatMap((redirect) =>
    redirect.type === "HereDoc" ? redirect.body.text : [],
  );
  for (const line of [...words.slice(1), ...documents].flatMap((text) => text.split(/\n|\\n/))) {
    const [, name, value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (name) job.variables.push({ name, value, source });
  }
}

function writesFile({ redirects }: Pick<Command, "redirects">, shell: Shell): boolean {
  return redirects.some(
    (redirect) =>
      redirect.type === "Redirect" &&
      /^(>|>>|>\|)$/.test(redirect.operator) &&
      redirect.target !== undefined &&
      !/^(\/dev\/|$)/.test(expanded(redirect.target, shell)),
  );
}

/** The simple commands within a node, less those whose output makes up a word. */
function commandsIn(node: SyntaxNode): Command[] {
  if (node.type === "Command") return [node];
  const found: Command[] = [];
  if (node.type !== "Word") forEachChild(node, (child) => found.push(...commandsIn(child)));
  return found;
}

/** The text of a here-document lies after the command that reads it. */
function endOf(node: SyntaxNode): number {
  const redirects = [...(node.type === "Redirected" ? [node] : []), ...commandsIn(node)].flatMap(
    (one) => one.redirects,
  );
  return Math.max(
    node.end,
    ...redirects.map((one) => (one.type === "HereDoc" ? (one.closing?.end ?? 0) : 0)),
  );
}
