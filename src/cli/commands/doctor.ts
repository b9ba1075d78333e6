import type { Command } from "commander";
import { perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate doctor
  mergerate doctor --json`;

export function registerDoctor(program: Command): void {
  program
    .command("doctor")
    .description("prove that the sandbox isolates, and list the installed agents and the keys that are set")
    .addHelpText("after", EXAMPLES)
    .action((_flags: unknown, command: Command) =>
      perform(command, async (common) => {
        const { doctor } = await import("../../app/doctor.js");
        const { doctorText } = await import("../../report/doctor.js");
        const result = await doctor(common);
        return {
          json: result,
          text: (terminal) => doctorText(result, terminal),
          exitCode: result.ok ? 0 : 1,
        };
      }),
    );
}
