name: mergerate
description: Keep the choice of a coding agent current, or gate a change to one, with an encrypted store and one comment.

inputs:
  command:
    description: update, gate or report.
    default: update
  store-key:
    description: A secret of at least 32 characters that encrypts the store.
    required: true
  budget:
    description: The most that this job may spend, in US dollars. update and gate need it.
  baseline:
    description: For gate, the agent with stored trials.
  candidate:
    description: For gate, the agent to run against it.
  margin:
    description: For gate, the largest loss in pass rate that you accept, in points.
  arguments:
    description: Further arguments of the command, one on each line, such as --agent=current.
  issue:
    description: The number of the issue that holds the comment, outside a pull request.
  directory:
    description: The repository, or a folder whose mergerate.yaml lists several.
    default: .
  config:
    description: A file in place of mergerate.yaml.
  name:
    description: Tells several stores in one repository apart.
    default: store
  minutes:
    description: When to interrupt the command and save the store. Keep it below the job's timeout-minutes.
    default: "340"
  token:
    description: Pushes the store and writes the comment.
    default: ${{ github.token }}

outputs:
  status:
    description: The command's exit status.
    value: ${{ steps.run.outputs.status }}
  pick-changed:
    description: Whether update changed the pick, true or false.
    value: ${{ steps.run.outputs.pick-changed }}

runs:
  using: composite
  steps:
    - name: Install mergerate and its sandbox
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    # Inputs reach the script as variables, so that none is ever read as shell code.
    - name: Run mergerate
      id: run
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CANDIDATE: ${{ inputs.candidate }}
        INPUT_MARGIN: ${{ inputs.margin }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_ISSUE: ${{ inputs.issue }}
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_MINUTES: ${{ inputs.minutes }}
        MERGERATE_STORE_KEY: ${{ inputs.store-key }}
        GH_TOKEN: ${{ inputs.token }}
