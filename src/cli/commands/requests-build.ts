import type { Command } from "commander";
import type { BuildOptions } from "../../app/requests/build.js";
import type { SpotCheckOptions } from "../../app/requests/spot-check.js";
import { count } from "../flag-values.js";
import { converse, perform } from "../perform.js";

type BuildFlags = BuildOptions & { style?: string[]; mix?: string[]; task?: string[] };

const BUILD_EXAMPLES = `
Examples:
  mergerate requests build --model claude-sonnet-5-6
  mergerate requests build --model ollama/qwen3 --mix team`;

const SPOT_CHECK_EXAMPLES = `
Examples:
  mergerate requests spot-check
  mergerate requests spot-check --out sheet.csv
  mergerate requests spot-check sheet.csv`;

export function registerBuild(requests: Command): void {
  requests
    .command("build")
    .description("make each task's family of requests: split, write what is missing, restyle and judge")
    .option("--model <model>", "MODEL or PROVIDER/MODEL; without one, requests are only split")
    .option("--judge-model <model>", "another model as the judge")
    .option("--style <name...>", "the styles to make (default: casual; own makes none)")
    .option("--mix <name...>", "make the usual style of these saved profiles")
    .option("--task <id...>", "only these tasks")
    .option("--retry", "ask again where the stored reply was no good")
    .option("--parallel <n>", "model calls at once (default: 4)", count)
    .addHelpText("after", BUILD_EXAMPLES)
    .action(({ style, mix, task, ...flags }: BuildFlags, command: Command) =>
      perform(command, async (common) => {
        const { buildRequests } = await import("../../app/requests/build.js");
        const { buildText } = await import("../../report/requests/build.js");
        const json = await buildRequests({ ...common, ...flags, styles: style, mixes: mix, tasks: task });
        return { json, text: (terminal) => buildText(json, terminal) };
      }),
    );
}

export function registerSpotCheck(requests: Command): void {
  requests
    .command("spot-check")
    .description("mark a sample of families yourself, and see how far the judge agrees")
    .argument("[sheet]", "a sheet from --out, filled in")
    .option("--sample <n>", "how many families (default: 10)", count)
    .option("--out <file>", "write the sample as a CSV sheet, in place of asking here")
    .addHelpText("after", SPOT_CHECK_EXAMPLES)
    .action((file: string | undefined, flags: SpotCheckOptions, command: Command) =>
      converse(command, async (common) => {
        const { spotCheck } = await import("../../app/requests/spot-check.js");
        const { agreementText } = await import("../../report/requests/build.js");
        const { canAsk } = await import("../approve.js");
        const { markCard } = await import("../questions.js");
        const json = await spotCheck({ ...common, ...flags, file, mark: canAsk() ? markCard : undefined });
        return { json, text: (terminal) => agreementText(json, terminal) };
      }),
    );
}
