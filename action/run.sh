#!/usr/bin/env bash
# Turns the Action's inputs into one call of `mergerate ci`, and its status into outputs.
set -uo pipefail

if [[ $INPUT_COMMAND != report && -z $INPUT_BUDGET ]]; then
  echo "::error::Nobody is there to approve the plan, so give the input budget, in US dollars."
  exit 2
fi

words=(-C "$INPUT_DIRECTORY" ci)
flag() { if [[ -n $2 ]]; then words+=("--$1=$2"); fi; }
flag config "$INPUT_CONFIG"
flag issue "$INPUT_ISSUE"
flag name "$INPUT_NAME"
flag minutes "$INPUT_MINUTES"
words+=(-- "$INPUT_COMMAND" --yes)
flag budget "$INPUT_BUDGET"
flag baseline "$INPUT_BASELINE"
flag candidate "$INPUT_CANDIDATE"
flag margin "$INPUT_MARGIN"
while read -r line; do
  if [[ -n $line ]]; then words+=("$line"); fi
done <<<"${INPUT_ARGUMENTS//$'\r'/}"

# The runner would obey a commit's title that looks like one of its commands.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
node "$GITHUB_ACTION_PATH/dist/cli.cjs" "${words[@]}" 2>&1 &
job=$!
# A cancelled job signals only this script, and the store should still be saved.
trap 'trap "" INT TERM; kill "$job"; wait "$job"; exit 130' INT TERM
wait "$job"
status=$?
echo "::$resume::"

changed=false
if [[ $INPUT_COMMAND == update && $status == 5 ]]; then changed=true; fi
printf 'status=%s\npick-changed=%s\n' "$status" "$changed" >>"$GITHUB_OUTPUT"
if [[ $changed == false ]]; then exit "$status"; fi
echo "::warning::The pick has changed. The job's summary says why."
