import { ShellCompDirective, script } from "@bomb.sh/tab";
import type { Command } from "commander";
import { InputError } from "../../domain/errors.js";
import { unknownName } from "../../domain/unknown-name.js";
import { cursorIn } from "./cursor.js";
import { suggestionsAt } from "./suggestions.js";

const SHELLS = ["bash", "zsh", "fish", "powershell"];

/**
 * The library's own script needs the bash-completion package, and never falls back on file names.
 * Bash ends a word at a colon, as in HARNESS:MODEL, so the line is split here and each reply cut to match.
 */
const BASH_SCRIPT = `_mergerate() {
  local line=\${COMP_LINE:0:COMP_POINT} words word _
  read -a words <<< "$line"
  [[ $line == *' ' ]] && words+=('')
  local typed=\${words[\${#words[@]}-1]}
  local settled=\${typed%"\${typed##*:}"}
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    [[ $word == :* ]] || COMPREPLY+=("\${word#"$settled"}")
  done < <(mergerate complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _mergerate mergerate
`;

export function printScript(shell: string): void {
  if (shell === "") throw new InputError("No shell was named.", `Add one of: ${SHELLS.join(", ")}.`);
  if (!SHELLS.includes(shell)) throw unknownName("shell", shell, SHELLS);
  if (shell === "bash") process.stdout.write(BASH_SCRIPT);
  else script(shell, "mergerate", "mergerate");
}

/** Prints what the last of `words` could become, a line each, and then whether the shell may offer file names. */
export async function answerShell(words: string[], program: Command): Promise<void> {
  const suggestions = await suggestionsAt(cursorIn(words, program));
  const lines = suggestions.map(({ word, description }) => `${word}\t${description}\n`);
  const { ShellCompDirectiveNoFileComp, ShellCompDirectiveDefault } = ShellCompDirective;
  const directive = lines.length > 0 ? ShellCompDirectiveNoFileComp : ShellCompDirectiveDefault;
  process.stdout.write(`${lines.join("")}:${directive}\n`);
}
