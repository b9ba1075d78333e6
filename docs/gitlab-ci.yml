# Copy this into .gitlab-ci.yml. guides/ci.md explains the variables that it needs.
.mergerate:
  image: node:22-bookworm
  timeout: 3h
  variables:
    GIT_DEPTH: "0"
  before_script:
    - apt-get update --quiet && apt-get install --quiet --yes bubblewrap ripgrep
    - git clone --quiet --depth 1 --branch "$MERGERATE_VERSION" -- "$MERGERATE_SOURCE" /opt/mergerate
    - (cd /opt/mergerate && npm ci --include=dev --ignore-scripts && node scripts/build.mjs)
    - chmod +x /opt/mergerate/dist/cli.cjs && ln -s /opt/mergerate/dist/cli.cjs /usr/local/bin/mergerate

mergerate-update:
  extends: .mergerate
  resource_group: mergerate
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - mergerate ci --issue "$MERGERATE_ISSUE" --minutes 165 -- update --agent current --budget 100 --yes
  # The pick has changed, and the pipeline shows a warning.
  allow_failure:
    exit_codes: 5

mergerate-gate:
  extends: .mergerate
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
      changes: [mergerate.yaml]
  script:
    - mergerate ci --minutes 165 -- gate --baseline current --candidate next --margin 15 --budget 100 --yes
