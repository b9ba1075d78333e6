#!/usr/bin/env bash
# Builds the release that the workflow names, and readies an Ubuntu runner's sandbox.
set -euo pipefail

if ! command -v bwrap >/dev/null || ! command -v rg >/dev/null; then
  sudo apt-get update --quiet
  sudo apt-get install --quiet --yes bubblewrap ripgrep
fi

if [[ $(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null) == 1 ]]; then
  if [[ ${RUNNER_ENVIRONMENT:-} == github-hosted ]]; then
    # The machine is thrown away after the job. On your own, `mergerate doctor` gives a narrower profile.
    sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
  fi
fi

cd "$GITHUB_ACTION_PATH"
if [[ ! -f dist/cli.cjs ]]; then
  # The step's variables hold the providers' keys, so no package's script runs.
  npm ci --include=dev --ignore-scripts --no-audit --no-fund
  node scripts/build.mjs
fi
