import { confirm, isCancel, multiselect, text } from "@clack/prompts";
import { MergerateError } from "../domain/errors.js";
import type { Mark } from "../domain/family.js";
import { usd } from "../domain/figures.js";
import { printable } from "../report/terminal.js";
import type { Card } from "../requests/build/sheet.js";
import type { Questions } from "../running/terms.js";
import { wrapped } from "./wrap.js";

const output = process.stderr;

export const terminalQuestions: Questions = {
  async agents(offered) {
    const options = offered.map(({ name, roughCost }) => ({
      value: name,
      label: printable(name) + (roughCost === null ? "" : ` (${usd(roughCost)} a task)`),
    }));
    const initialValues = offered.filter(({ suggested }) => suggested).map(({ name }) => name);
    return answered(
      await multiselect({ message: "Which agents should be compared?", options, initialValues, output }),
    );
  },

  async budget(suggested, basis) {
    output.write(wrapped(`${basis}\n`));
    const amountIn = (typed = ""): number => Number(typed.trim().replace(/^\$/, "") || suggested);
    const typed = await text({
      message: "What is the most that this may cost, in US dollars?",
      placeholder: String(suggested),
      defaultValue: String(suggested),
      validate: (value) =>
        Number.isFinite(amountIn(value)) && amountIn(value) > 0
          ? undefined
          : "Give an amount above 0, such as 12.50.",
      output,
    });
    return amountIn(answered(typed));
  },
};

/** Undefined where the user would rather set a key. */
export async function askForHandout(reason: string): Promise<{ agent: string; out: string } | undefined> {
  output.write(wrapped(`${printable(reason)}\n`));
  const message = "Run an agent yourself instead, such as Cursor or one on a subscription?";
  if (!answered(await confirm({ message, output }))) return undefined;
  const ask = async (message: string, suggested: string): Promise<string> =>
    answered(await text({ message, placeholder: suggested, defaultValue: suggested, output })).trim();
  const agent = await ask("What should reports call it?", "my-agent");
  const out = await ask("Which folder, outside the repository, should get its tasks?", `../${agent}-tasks`);
  return { agent, out };
}

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer)) throw new MergerateError("Cancelled.", "Nothing was spent.");
  return answer as Exclude<Answer, symbol>;
}

/** Shows one family and asks each point of the rubric. Undefined when the person stops. */
export async function markCard({ family, text, points }: Card): Promise<Mark[] | undefined> {
  process.stderr.write(`\n${printable(`Task ${family}\n\n${text}`)}\n\n`);
  const marks: Mark[] = [];
  for (const { name, question } of points) {
    const passed = await confirm({ message: question, output: process.stderr });
    if (isCancel(passed)) return undefined;
    marks.push({ point: name, passed });
  }
  return marks;
}
