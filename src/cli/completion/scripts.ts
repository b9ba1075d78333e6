import { script } from "@bomb.sh/tab";
import { InputError } from "../../domain/errors.js";
import { unknownName } from "../../domain/unknown-name.js";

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

/** The library's own script cuts a name off at its colon. */
const ZSH_SCRIPT = `#compdef mergerate
_mergerate() {
  local word description
  local -a found
  while IFS=$'\\t' read -r word description; do
    [[ $word == :* ]] || found+=("\${word//:/\\\\:}\${description:+:$description}")
  done < <(mergerate complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)
  if (( $#found )); then _describe mergerate found; else _files; fi
}
compdef _mergerate mergerate
`;

export function printScript(shell: string): void {
  if (shell === "") throw new InputError("No shell was named.", `Add one of: ${SHELLS.join(", ")}.`);
  if (!SHELLS.includes(shell)) throw unknownName("shell", shell, SHELLS);
  if (shell === "bash") process.stdout.write(BASH_SCRIPT);
  else if (shell === "zsh") process.stdout.write(ZSH_SCRIPT);
  else script(shell, "mergerate", "mergerate");
}
