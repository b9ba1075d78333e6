import type { Command } from "commander";
import type { DemoOptions } from "../../app/demo.js";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate demo
  mergerate demo --out demo && mergerate -C demo review`;

export function registerDemo(program: Command): void {
  program
    .command("demo")
    .description("see it all work on a generated repository, with scripted agents and no key")
    .option("--out <dir>", "a new folder for the repository (default: a temporary one)")
    .addHelpText("after", EXAMPLES)
    .action((flags: DemoOptions, command: Command) =>
      perform(command, async (common) => {
        const { demo } = await import("../../app/demo.js");
        const { demoText } = await import("../../report/demo.js");
        // The bar says how far it is, and a line for each commit and trial would push the answer off the screen.
        const onEvent: typeof common.onEvent = (event) => {
          const isStep = event.type === "stage" && /^\d/.test(event.message);
          if (isStep || event.type === "progress" || event.type === "notice") common.onEvent?.(event);
        };
        const result = await demo({ ...common, ...flags, onEvent });
        return { json: result, text: (terminal) => demoText(result, terminal) };
      }),
    );
}
