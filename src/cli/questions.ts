import { isCancel, multiselect, text } from "@clack/prompts";
import type { Questions } from "../app/terms.js";
import { MergerateError } from "../domain/errors.js";
import { usd } from "../domain/figures.js";
import { printable } from "../report/terminal.js";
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

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer)) throw new MergerateError("Cancelled.", "Nothing was spent.");
  return answer as Exclude<Answer, symbol>;
}
