import type { Command } from "commander";
import type { Labels } from "../../exchange/format.js";
import { count } from "../flag-values.js";
import { perform } from "../perform.js";

interface ExportFlags {
  out: string;
  task?: string[];
  request?: string[];
  agent?: string[];
}

const EXPORT_EXAMPLES = `
Examples:
  mergerate export harbor --out tasks --request original minimal
  mergerate export swebench --out instances.jsonl
  mergerate export predictions --out opus.jsonl --agent opus
  mergerate export realswe --out families`;

const IMPORT_EXAMPLES = `
Examples:
  mergerate import predictions.jsonl --agent cloud    grade patches that were made elsewhere
  mergerate import instances.jsonl                    SWE-bench's instances of this repository
  mergerate import tasks                              a folder of Harbor tasks
  mergerate import RealSWE/RealSWE-framework/data     requests for the tasks with the same ids`;

export function registerExport(program: Command): void {
  program
    .command("export")
    .description("write this repository's work in another tool's format")
    .argument("<format>", "swebench, harbor, predictions, atif, eval-arena or realswe")
    .requiredOption("--out <path>", "the file or folder to make")
    .option("--task <id...>", "only these tasks")
    .option("--request <variant...>", "variants of the request (default: original, and those that were run)")
    .option("--agent <name...>", "only these agents' trials")
    .addHelpText("after", EXPORT_EXAMPLES)
    .action((format: string, { out, task, request, agent }: ExportFlags, command: Command) =>
      perform(command, async (common) => {
        const { exportTo } = await import("../../app/export.js");
        const { exportText } = await import("../../report/exchange.js");
        const json = await exportTo({
          ...common,
          format,
          out,
          tasks: task,
          requests: request,
          agents: agent,
        });
        return { json, text: () => exportText(json) };
      }),
    );
}

export function registerImport(program: Command): void {
  program
    .command("import")
    .description("take in another tool's files, whose format is told by their content")
    .argument("<path>", "a file or a folder")
    .option("--agent <name>", "who made the predictions (default: their model_name_or_path)")
    .option("--request <variant>", "the variant of the request that they answer (default: original)")
    .option("--attempt <n>", "which attempt they are (default: 1)", count)
    .addHelpText("after", IMPORT_EXAMPLES)
    .action((path: string, flags: Labels, command: Command) =>
      perform(command, async (common) => {
        const { importFrom } = await import("../../app/import.js");
        const { importText } = await import("../../report/exchange.js");
        const json = await importFrom({ ...common, ...flags, path });
        return { json, text: () => importText(json) };
      }),
    );
}
