import { posix } from "node:path";
import { runnerCallIn } from "../../toolchains/javascript/runner-call.js";

/**
 * - `test`: starts a test runner.
 * - `install`, `packages`: install the project's dependencies, or the system's.
 * - `publish`: sends something out or changes the machine. It is never run, nor is a compound command that holds it.
 * - `types`, `lint`: judge the code and make nothing.
 * - `build`: builds the product, which tests seldom need.
 * - `idle`: prints, compares or waits.
 * - `prepare`: anything else, which the tests may need.
 */
export type Purpose =
  "test" | "install" | "packages" | "publish" | "types" | "lint" | "build" | "idle" | "prepare";

/** Test runners, with the files that each runs. The pattern sees the program and its words, less the flags. */
const RUNNERS: [call: RegExp, files: RegExp][] = [
  [
    /^(pytest|py\.test|unittest|nose2|nosetests|trial|nox|tox|runtests\.py)( |$)|^(manage\.py|django(-admin)?|setup\.py) test( |$)/,
    /\.py$/,
  ],
  [/^(go test|gotestsum|ginkgo|richgo test)( |$)/, /\.go$/],
  [/^(cargo|cross)( \+\S+)?( hack)? (test|nextest|llvm-cov|tarpaulin)( |$)/, /\.rs$/],
  [
    /^(mvnw?|gradlew?)\b.* (\S*:)?(test|check|verify|package|install|build)( |$)/,
    /\.(java|kts?|scala|groovy)$/,
  ],
  [/^(npm|pnpm|yarn|turbo|nx|lerna|ng|deno|react-scripts)\b.* tests?(:\S+)?( |$)/, /\.[cm]?[jt]sx?$/],
  [
    /^(rspec|phpunit|pest|ctest|prove|bats)( |$)|^(rails|rake|mix|dotnet|swift|dart|flutter|sbt|composer|artisan|just|task|hatch|pdm|poe|invoke|bazel|make)\b.* (tests?|spec)(:\S+)?( |$)/,
    /^/,
  ],
];
const SKIPS_TESTS =
  / -D(skipTests|maven\.test\.skip)(=true)?( |$)| (-x|--exclude-task) test\b| --(no-run|collect-only|notest|list|version|help)( |$)/;

const PROGRAMS: [Purpose, RegExp][] = [
  ["packages", /^(apt|apt-get|apk|yum|dnf|brew) /],
  [
    "install",
    /^(pip[\d.x]*|uv( pip| tool| python)?|poetry|pipenv|pdm|conda|mamba|npm|pnpm|yarn|bun|go( mod)?|cargo|bundle|gem|composer|playwright|setup\.py) (install|i|ci|add|sync|get|download|tidy|fetch|update|lock|develop|uninstall|venv|config|env|self|cache|store|dedupe|link|rebuild|set)( |$)|^(yarn|bundle)$|^(corepack|rustup|nvm|pyenv|asdf|mise|venv|virtualenv|ensurepip|pip[\d.]*)( |$)/,
  ],
  [
    "publish",
    /^(docker(-compose)?|podman|kubectl|helm|terraform|pulumi|ansible\S*|aws|gcloud|gsutil|az|gh|glab|ssh\S*|scp|sftp|rsync|vercel|netlify|fly(ctl)?|heroku|firebase|wrangler|serverless|sls|cdk|twine|goreleaser|changeset|codecov|coveralls|sonar\S*|sentry-cli|curl|wget|git(?! config)|service|systemctl|sysctl|chown|pg_ctl\S*|redis-server|mongod|mysqld\S*)( |$)/,
  ],
  ["types", /^(mypy|pyright|basedpyright|ty|pyrefly|tsd|vue-tsc|svelte-check|flow)( |$)/],
  [
    "lint",
    /^(\S*lint\S*|ruff|flake8|black|isort|bandit|pre-commit|prek|prettier|biome|oxfmt|dprint|xo|standard|knip|gofmt|goimports|staticcheck|govulncheck|rubocop|shellcheck|codespell|typos|py(code|doc)style|pyflakes|yapf|autopep8|vulture|interrogate|check-manifest|gofumpt|revive|errcheck|gosec|rustfmt|diff-cover|coverage|nyc|c8|playwright|cypress|husky|sphinx-build|mkdocs)( |$)|^(go|cargo|npm|pnpm|yarn( npm)?)( \+\S+)? (vet|fmt|clippy|audit|deny|doc|bench|tool cover)( |$)/,
  ],
  [
    "build",
    /^(tsc|tsup|rollup|webpack|esbuild|unbuild|build|mvnw?|gradlew?|cmake|ninja)( |$)|^(go|cargo|vite|next|nuxt|nest|ng|turbo|nx|uv|poetry|npm|pnpm|yarn)( \S+)* (build|check)( |$)/,
  ],
  [
    "idle",
    /^(echo|printf|ls|cat|pwd|env|printenv|which|type|command|true|false|:|\[|test|set|shopt|trap|shift|unset|exit|return|break|continue|umask|ulimit|date|uname|nproc|df|free|tree|grep|head|tail|wc|sort|tee|diff|sleep|wait|nc|pg_isready|dockerize|wait-\S+)( |$)|^(mysqladmin|redis-cli) .*ping/,
  ],
];

const inName = (words: string): RegExp => new RegExp(`(^|[^a-z])(pre|post)?(${words})([^a-z]|$)`, "i");
const SENDS = inName("deploy(ment)?|publish|release|upload|push");
/** `prisma migrate deploy` and `db:push` change the database. */
const MIGRATES = inName("migrat[a-z]*|db|database|schema|prisma|drizzle");
/** What a step, target or script is called says what the commands in it are for. */
const NAMES: [Purpose, RegExp][] = [
  ["types", inName("type-?checks?|(check|test).types?")],
  ["lint", inName("lint(ing|ers?)?|format(ting)?|fmt|audit|docs?|bench(marks?)?")],
  ["build", /^(pre|post)?(build|bundle|dist|all)$/],
];

function withoutFlags([program = "", ...rest]: string[]): string {
  return [posix.basename(program), ...rest.filter((word) => !word.startsWith("-"))].join(" ");
}

/** The files whose tests the command runs, or undefined if it runs none. */
export function filesTestedBy(words: string[]): RegExp | undefined {
  if (SKIPS_TESTS.test(` ${words.join(" ")}`)) return undefined;
  if (runnerCallIn(words)?.before.length === 0) return /\.[cm]?[jt]sx?$/;
  return RUNNERS.find(([call]) => call.test(withoutFlags(words)))?.[1];
}

/** `callers` are the names of what led to the command, outermost first. */
export function purposeOf(words: string[], callers: string[]): Purpose {
  if (filesTestedBy(words)) return "test";
  if (words.length === 2 && /^(--?version|-[vV]|version)$/.test(words[1] ?? "")) return "idle";
  const call = withoutFlags(words);
  const known = PROGRAMS.find(([, pattern]) => pattern.test(call))?.[0];
  if (known && known !== "build" && known !== "idle") return known;
  if ([call, ...callers].some((name) => SENDS.test(name)) && !MIGRATES.test(call)) return "publish";
  if (known === "build" && words.includes("--noEmit")) return "types";
  return known ?? NAMES.find(([, pattern]) => callers.some((name) => pattern.test(name)))?.[0] ?? "prepare";
}

/** The purpose of a command that would be idle, if it did not write a file. */
export function purposeOfWriting(callers: string[]): Purpose {
  return purposeOf(["touch"], callers);
}
