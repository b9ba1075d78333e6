import type { Command } from "commander";
import type { PricesOptions } from "../../app/prices.js";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate prices claude-opus-5-6 gpt-6.3-astra
  mergerate prices --refresh`;

export function registerPrices(program: Command): void {
  program
    .command("prices")
    .description("show what models cost, or fetch the newest prices")
    .argument("[model...]", "the default is the models of your agents, and the default ones")
    .option("--refresh", "fetch the newest table from genai-prices, for every later command")
    .option("--source <url>", "fetch it from this copy instead")
    .addHelpText("after", EXAMPLES)
    .action((models: string[], flags: PricesOptions, command: Command) =>
      perform(command, async (common) => {
        const { prices } = await import("../../app/prices.js");
        const { pricesText } = await import("../../report/prices.js");
        const result = await prices({ ...common, ...flags, models });
        return { json: result, text: (terminal) => pricesText(result, terminal) };
      }),
    );
}
