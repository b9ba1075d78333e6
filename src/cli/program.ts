import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { registerAblate } from "./commands/ablate.js";
import { registerArena } from "./commands/arena.js";
import { registerAudit } from "./commands/audit.js";
import { registerCi } from "./commands/ci.js";
import { registerClean } from "./commands/clean.js";
import { registerCompare } from "./commands/compare.js";
import { registerDemo } from "./commands/demo.js";
import { registerDoctor } from "./commands/doctor.js";
import { registerExport, registerImport } from "./commands/exchange.js";
import { registerGate } from "./commands/gate.js";
import { registerCollect, registerHandout } from "./commands/handout.js";
import { registerInit } from "./commands/init.js";
import { registerJudge } from "./commands/judge.js";
import { registerLive } from "./commands/live.js";
import { registerMine } from "./commands/mine.js";
import { registerPlan } from "./commands/plan.js";
import { registerPrices } from "./commands/prices.js";
import { registerRegrade } from "./commands/regrade.js";
import { registerReport } from "./commands/report.js";
import { registerRequests } from "./commands/requests.js";
import { registerReview } from "./commands/review.js";
import { registerRun } from "./commands/run.js";
import { registerComplete, registerHelp, registerSchema } from "./commands/setup.js";
import { registerSimulate } from "./commands/simulate.js";
import { registerTasks } from "./commands/tasks.js";
import { registerUpdate } from "./commands/update.js";
import { registerWorker } from "./commands/worker.js";
import { refuseMistyped } from "./mistyped.js";

/** In the order of `--help`. Each loads its work with `import()` inside its action, so that `--help` is quick. */
const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  "Start here:": [registerCompare, registerDemo, registerDoctor, registerInit],
  "Step by step:": [registerMine, registerTasks, registerPlan, registerRun, registerReport, registerReview],
  "Go further:": [
    registerAblate,
    registerJudge,
    registerRequests,
    registerHandout,
    registerCollect,
    registerLive,
    registerGate,
    registerUpdate,
    registerCi,
    registerWorker,
  ],
  "Other tools' results:": [registerAudit, registerSimulate, registerArena, registerExport, registerImport],
  "Upkeep:": [registerPrices, registerRegrade, registerClean, registerSchema, registerComplete, registerHelp],
};

const EXAMPLES = `
Examples:
  mergerate demo                see it work, with no key
  mergerate                     compare your agents on this repository
  mergerate audit results.csv   see what someone else's results establish
  mergerate run --help          each command has its own examples`;

export function createProgram(): Command {
  const program = new Command("mergerate")
    .description(manifest.description)
    .version(manifest.version)
    .option("-C <dir>", "work in this folder")
    .option("--config <file>", "use this file in place of mergerate.yaml")
    .option("--json", "print one JSON document on standard output")
    .option("-y, --yes", "accept the plan without asking")
    .configureHelp({
      showGlobalOptions: true,
      minWidthToWrap: 20,
      subcommandTerm: (command) => command.name(),
    })
    .addHelpText("after", EXAMPLES)
    .showHelpAfterError("Add --help to see the usage.")
    .hook("preSubcommand", refuseMistyped)
    .exitOverride();
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const register of group) register(program);
  }
  return program;
}
