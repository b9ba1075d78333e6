import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { readProject } from "../../src/workflows/read-project.js";
import { snapshotOf } from "../support/changes.js";

const CI = ".github/workflows/ci.yml";
const TEST = "tests/test_a.py";

function read(files, path = TEST) {
  return readProject(snapshotOf({ [path]: "", ...files }), [path]);
}
function workflow(jobs, rest = {}) {
  return stringify({ on: ["push"], ...rest, jobs }, { lineWidth: 0 });
}
/** One job with these steps, of which a string is a `run`. */
function job(steps, rest = {}) {
  return {
    "runs-on": "ubuntu-latest",
    ...rest,
    steps: steps.map((step) => (step.length ? { run: step } : step)),
  };
}
const inCi = (steps, files = {}, path = TEST) =>
  read({ [CI]: workflow({ test: job(steps) }), ...files }, path);
const commands = (steps) => steps.map(({ command, cwd }) => (cwd === "." ? command : `${cwd}: ${command}`));
const calls = (tests) => tests.map(({ words, cwd }) => `${cwd}: ${words.join(" ")}`);
const values = ({ variables }) => Object.fromEntries(variables.map(({ name, value }) => [name, value]));
const versions = ({ runtimes }) => runtimes.map(({ name, version }) => `${name} ${version}`);
/** Writes an expression as a workflow does. */
const $ = (expression) => `\${{ ${expression} }}`;
/** Writes a variable in braces, as a shell does. */
const braced = (text) => `\${${text}}`;

describe("GitHub Actions", () => {
  test("a job gives its folder, variables, services, versions, packages, steps and call, each with its file", async () => {
    const stated = await read(
      {
        [CI]: workflow(
          {
            lint: job(["ruff check ."]),
            test: job(
              [
                { uses: "actions/setup-python@v5", with: { "python-version": $("matrix.python") } },
                "sudo apt-get update && sudo apt-get install -y libpq-dev",
                "uv sync --locked",
                'mkdir data\necho "MEDIA=$PWD/data" >> "$GITHUB_ENV"',
                { run: "uv run alembic upgrade head", env: { ROLE: "owner" } },
                { run: "touch windows", if: "runner.os == 'Windows'" },
                "uv run coverage run -m pytest -n auto",
                "touch afterwards",
              ],
              {
                "runs-on": $("matrix.os"),
                defaults: { run: { "working-directory": "api" } },
                strategy: {
                  matrix: {
                    os: ["windows-latest", "ubuntu-latest"],
                    python: ["3.9", "3.12", "3.13", "3.14-dev"],
                    exclude: [{ os: "ubuntu-latest", python: "3.13" }],
                    include: [{ python: "3.12", db: "shop" }],
                  },
                },
                env: {
                  DATABASE_URL: `postgres://u:p@localhost:${$("job.services.db.ports[5432]")}/${$("matrix.db")}`,
                },
                services: {
                  db: {
                    image: "postgres:16",
                    env: { POSTGRES_USER: "u", POSTGRES_PASSWORD: "p" },
                    ports: ["5433:5432"],
                  },
                  mail: { image: "axllent/mailpit" },
                },
              },
            ),
          },
          { env: { DEBUG: 1 } },
        ),
        "api/pyproject.toml": '[project]\nrequires-python = ">=3.9"\n',
      },
      "api/tests/test_a.py",
    );
    expect(versions(stated)).toEqual(["python 3.12", "python 3.9", "python >=3.9"]);
    expect(values(stated)).toEqual({
      DEBUG: "1",
      DATABASE_URL: "postgres://u:p@localhost:5433/shop",
      MEDIA: "/workspace/api/data",
    });
    expect(stated.services).toEqual([
      {
        kind: "postgres",
        image: "postgres:16",
        user: "u",
        password: "p",
        database: "shop",
        port: 5433,
        source: CI,
      },
    ]);
    expect(stated.packages).toEqual([{ name: "libpq-dev", source: CI }]);
    expect(calls(stated.installs)).toEqual(["api: uv sync --locked"]);
    expect(commands(stated.steps)).toEqual([
      "api: mkdir data",
      "api: export ROLE=owner; alembic upgrade head",
    ]);
    expect(stated.tests).toEqual([{ words: ["pytest", "-n", "auto"], cwd: "api", source: CI }]);
  });

  test("reusable workflows and composite actions are read with their inputs", async () => {
    const action = ".github/actions/prepare/action.yml";
    const stated = await read({
      [CI]: workflow({ call: { uses: "./.github/workflows/shared.yml", with: { folder: "cache" } } }),
      ".github/workflows/shared.yml": workflow(
        {
          test: job([
            { uses: "./.github/actions/prepare", with: { path: $("inputs.folder") } },
            `pytest ${$("inputs.flags")}`,
          ]),
        },
        { on: { workflow_call: { inputs: { folder: {}, flags: { default: "-n 2" } } } } },
      ),
      [action]: stringify({
        inputs: { path: {} },
        runs: {
          steps: [
            { uses: "actions/setup-python@v5", with: { "python-version-file": ".python-version" } },
            { uses: "supercharge/redis-github-action@1", with: { "redis-port": 6380 } },
            { uses: "./.github/actions/prepare" },
            { run: `mkdir ${$("inputs.path")}`, shell: "bash" },
          ],
        },
      }),
      ".python-version": "# ours\n3.11\n",
    });
    expect(stated.steps).toEqual([{ command: "mkdir cache", cwd: ".", source: action }]);
    expect(stated.runtimes).toEqual([{ name: "python", version: "3.11", source: ".python-version" }]);
    expect(stated.services).toMatchObject([{ kind: "redis", port: 6380 }]);
    expect(calls(stated.tests)).toEqual([".: pytest -n 2"]);
  });

  test("each test is run by the job that is meant for it", async () => {
    const files = {
      [CI]: workflow({
        e2e: job(["touch e2e", "npx vitest run"]),
        web: job(["touch web", `npm run test:${$("matrix.part")}`], {
          strategy: { matrix: { part: ["app"] } },
        }),
        database: job(["touch database", "npm run test:server"], { services: { db: { image: "mysql:8" } } }),
        tools: job(["touch tools", "go test -race ./tools/..."]),
      }),
      "package.json": {
        scripts: { "test:app": "vitest --project app", "test:server": "vitest --project server" },
      },
    };
    const first = async (path) => (await read(files, path)).steps.map(({ command }) => command);
    expect(await first("app/a.test.ts")).toEqual(["touch web"]);
    expect(await first("plugins/x/server/a.test.ts")).toEqual(["touch database"]);
    expect(await first("e2e/a.test.ts")).toEqual(["touch e2e"]);
    expect(await first("tools/x/a_test.go")).toEqual(["touch tools"]);
    expect((await read({ ...files, "tools/b.go": "" }, "other/a_test.go")).tests).toEqual([]);
  });

  test("a runner that we do not know is found by its step's name, and is never a step itself", async () => {
    const steps = [
      "mkdir a",
      { name: "Set up tests", run: "mkdir b" },
      { name: "Run unit tests", run: "python check.py" },
    ];
    expect(commands((await inCi(steps)).steps)).toEqual(["mkdir a", "mkdir b"]);
    const later = await inCi([...steps, "uvx --with x python -m coverage run --module manage test"]);
    expect([commands(later.steps), calls(later.tests)]).toEqual([
      ["mkdir a", "mkdir b"],
      [".: manage.py test"],
    ]);
  });

  test("steps that rely on the machine's own users work without them", async () => {
    const stated = await inCi([
      "sudo -u postgres createdb shop",
      "git config --global user.name CI",
      "git push",
      "pytest",
    ]);
    expect(commands(stated.steps)).toEqual([
      "export PGUSER=postgres; export PGHOST=localhost; createdb shop",
      "git config --global user.name CI",
    ]);
  });

  test("a step never takes the project's code away", async () => {
    const stated = await inCi(["rm -rf src out", "mv src old", "rm -rf out", "mv ci.env .env", "pytest"], {
      "src/a.py": "",
      "ci.env": "",
    });
    expect(commands(stated.steps)).toEqual(["rm -rf out", "mv ci.env .env"]);
  });

  test("secrets stay unset, and nothing that publishes or deploys is a step", async () => {
    const stated = await inCi(
      [
        `echo "${$("secrets.KEY")}" > key.pem`,
        "npm publish\ntwine upload dist/*\n./scripts/ship.sh\nmake deploy\ndocker push shop",
        "if [ -f ready ]; then cp a b; aws s3 sync . s3://shop; fi",
        { name: "Deploy to staging", run: "python tools/go.py" },
        "npx prisma migrate deploy",
        {
          run: "pytest",
          env: { TOKEN: $("secrets.TOKEN"), KEY: $("secrets.KEY"), SALT: $("secrets.SALT || 'salt'") },
        },
      ],
      {
        "scripts/ship.sh": "#!/bin/sh\nkubectl apply -f k8s\n",
        Makefile: "deploy:\n\tpython tools/go.py\n",
        ".env.example": "KEY=for-tests\nOTHER=1\n",
      },
    );
    expect(commands(stated.fullSteps)).toEqual(["prisma migrate deploy"]);
    expect(values(stated)).toEqual({ SALT: "salt", KEY: "for-tests" });
  });

  test("variables that would steer the sandbox, a package manager or an agent are left out", async () => {
    const env = {
      PATH: "/opt/bin",
      UV_FROZEN: 1,
      HTTPS_PROXY: "proxy",
      ANTHROPIC_MODEL: "other",
      NODE_OPTIONS: "--require ./hook.js",
      GITHUB_CLIENT_ID: "1",
      OPENAI_API_KEY: "none",
    };
    expect(values(await inCi([{ run: "pytest", env }]))).toEqual({
      GITHUB_CLIENT_ID: "1",
      OPENAI_API_KEY: "none",
    });
  });
});

test("GitLab: includes, defaults, extends, references and a matrix", async () => {
  const stated = await read(
    {
      ".gitlab-ci.yml": `
include: [{ local: /ci/*.yml }, { template: Security/SAST.gitlab-ci.yml }]
variables: { POSTGRES_DB: shop, URL: "postgres://runner@db/$POSTGRES_DB", KEY: $FROM_SETTINGS }
default: { image: "python:$PYTHON-slim", before_script: [pip install -r requirements.txt, cd src] }
deploy: { environment: live, script: [touch live, pytest] }
unit:
  extends: .database
  parallel: { matrix: [{ PYTHON: ["3.11", "3.12"] }] }
  script:
    - !reference [.migrate, script]
    - python manage.py test --settings shop.ci
`,
      "ci/shared.yml": `
.database: { services: [{ name: "postgres:15", alias: db }, "redis:7"], variables: { POSTGRES_USER: runner } }
.migrate: { script: [python manage.py migrate] }
`,
    },
    "src/shop/tests.py",
  );
  expect(versions(stated)).toEqual(["python 3.12", "python 3.11"]);
  expect(stated.services).toMatchObject([
    { kind: "postgres", host: "db", user: "runner", database: "shop" },
    { kind: "redis", host: "redis" },
  ]);
  expect(values(stated)).toEqual({
    POSTGRES_DB: "shop",
    POSTGRES_USER: "runner",
    PYTHON: "3.12",
    URL: "postgres://runner@db/shop",
  });
  expect(commands(stated.steps)).toEqual(["src: python manage.py migrate"]);
  expect(calls(stated.tests)).toEqual(["src: manage.py test --settings shop.ci"]);
});

describe("commands are written out", () => {
  test("through a Makefile", async () => {
    const stated = await inCi(["make test WORKERS=4"], {
      Makefile: [
        "include tools.mk",
        "WORKERS ?= auto",
        "export MODE := test",
        "CATALOGUES = $(patsubst %.po,%.mo,$(wildcard *.po))",
        "ifeq ($(CI),true)",
        "  FLAGS += -p no:sugar",
        "else",
        "  FLAGS += --pdb",
        "endif",
        "test: folders lint $(CATALOGUES) ## Runs the tests",
        "\t@$(RUN) mypy .",
        "\t$(RUN) pytest -n $(WORKERS) \\",
        "\t  $(FLAGS)",
        "folders:",
        "\t[ -d data ] || mkdir data",
        "\t$(MAKE) -C assets",
        "lint:",
        "\tpython tools/style.py",
      ].join("\r\n"),
      "tools.mk": "RUN = poetry run\n",
      "assets/Makefile": "icons.css:\n\tsass icons.scss $@\n",
    });
    expect(commands(stated.steps)).toEqual([
      "[ -d data ] || mkdir data",
      "assets: sass icons.scss icons.css",
      "make -f Makefile --eval=.SECONDEXPANSION: '--eval=prerequisites: $$(CATALOGUES)' prerequisites",
    ]);
    expect(commands(stated.checks)).toEqual([...commands(stated.steps).slice(1), "mypy ."]);
    expect(calls(stated.tests)).toEqual([".: pytest -n 4 -p no:sugar"]);
    expect(values(stated)).toEqual({ MODE: "test", WORKERS: "4" });
  });

  test("through make's `if`, unless only running it would tell", async () => {
    const lines = [
      "node a.js $(if $(CI),,--log)",
      "node b.js $(if $(NO),x,$(if $(CI),y,z))",
      "node c.js $(if $(shell id),x)",
    ];
    const Makefile = `test:\n${[...lines, "pytest"].map((line) => `\t${line}\n`).join("")}`;
    expect(commands((await inCi(["make test"], { Makefile })).steps)).toEqual(["node a.js", "node b.js y"]);
  });

  test("through shell scripts, with their arguments, functions, conditions and documents", async () => {
    const stated = await inCi(["uv run bash scripts/test.sh postgres -x"], {
      "scripts/test.sh": `#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "${braced("BASH_SOURCE[0]")}")/.." || exit 1
source scripts/shared.sh
stamp=$(date +%s)
if [ "$1" = sqlite ]; then touch db.sqlite; else migrate "$1"; fi
until pg_isready; do sleep 1; done
mkdir -p out/{a,b} "run-$stamp"
cat > local.ini <<END
name=$NAME
END
for language in de fr; do uv run pybabel compile -l $language; done
python server.py &
echo "Testing"
pytest "$2" | tee log
`,
      "scripts/shared.sh": `export NAME=${braced("NAME:-shop")}\nmigrate() { ./manage.py migrate --database "$1"; }\n`,
    });
    expect(commands(stated.steps)).toEqual([
      "python ./manage.py migrate --database postgres",
      `bash -c 'stamp=$(date +%s); mkdir -p out/{a,b} "run-$stamp"'`,
      "cat > local.ini <<END\nname=$NAME\nEND",
      "for language in de fr; do pybabel compile -l $language; done",
    ]);
    expect(stated.variables).toEqual([{ name: "NAME", value: "shop", source: "scripts/shared.sh" }]);
    expect(calls(stated.tests)).toEqual([".: pytest -x"]);
  });

  test("through the scripts of packages, where a build is kept apart", async () => {
    const stated = await inCi(
      [
        "pnpm install",
        "pnpm lint && pnpm build",
        "pnpm --filter @shop/api db:push",
        "yarn knex seed:run",
        "npm test -w api -- --ci",
      ],
      {
        "package.json": { scripts: { lint: "node tools/style.js", build: "vite build" } },
        "api/package.json": { name: "@shop/api", scripts: { "db:push": "drizzle-kit push", test: "jest" } },
      },
      "api/a.test.js",
    );
    const push = 'api: PATH="$PWD"/node_modules/.bin:"$PATH"; drizzle-kit push';
    expect(commands(stated.steps)).toEqual([push, "knex seed:run"]);
    expect(commands(stated.fullSteps)).toEqual(["vite build", push, "knex seed:run"]);
    expect(stated.tests).toEqual([{ words: ["jest", "--ci"], cwd: "api", source: "api/package.json" }]);
  });

  test("through tox", async () => {
    const stated = await inCi(["tox -e py312-mysql"], {
      "tox.ini": `[testenv]
setenv =
    mysql: DB=mysql
    sqlite: DB=sqlite
    ROOT={toxinidir}/x
commands_pre = python tools/catalogues.py
commands =
    {envpython} -m pytest {posargs:--runslow}
[testenv:docs]
commands = sphinx-build docs out
`,
    });
    expect(values(stated)).toEqual({ DB: "mysql", ROOT: "/workspace/x" });
    expect(commands(stated.steps)).toEqual(["python tools/catalogues.py"]);
    expect(calls(stated.tests)).toEqual([".: pytest --runslow"]);
  });

  test("through containers, whose servers become services", async () => {
    const compose = {
      "compose.yml": stringify({
        services: {
          db: { image: "postgres:17", environment: [`POSTGRES_PASSWORD=${braced("PASSWORD:?unset")}`] },
          cache: { image: "redis" },
          viewer: { image: "mongo-express" },
          app: { build: ".", depends_on: ["db"], environment: { DB_HOST: "db" } },
        },
      }),
      "compose.override.yml": stringify({ services: { db: { ports: ["127.0.0.1:5440:5432"] } } }),
      ".env": "PASSWORD=pw\n",
    };
    const servicesOf = async (step) => (await inCi([step, "pytest"], compose)).services;
    expect(await servicesOf("docker compose up -d db")).toEqual([
      {
        kind: "postgres",
        image: "postgres:17",
        password: "pw",
        port: 5440,
        host: "db",
        source: "compose.yml",
      },
    ]);
    expect(await servicesOf("docker-compose up -d")).toMatchObject([{ kind: "postgres" }, { kind: "redis" }]);
    expect(await servicesOf("docker run -d -p 3307:3306 -e MYSQL_ROOT_PASSWORD=r mysql:8")).toMatchObject([
      { kind: "mysql", port: 3307, rootPassword: "r" },
    ]);
    expect(await servicesOf("sudo systemctl start postgresql.service")).toMatchObject([{ kind: "postgres" }]);

    const fresh = await inCi([
      "docker start db || (docker run -d postgres && sleep 2 && node create.js)",
      "pytest",
    ]);
    expect(fresh.services).toMatchObject([{ kind: "postgres" }]);
    expect(commands(fresh.steps)).toEqual(["node create.js"]);

    const inside = await inCi(['docker compose run --rm app sh -c "./manage.py migrate && pytest"'], compose);
    expect(inside.services).toMatchObject([{ kind: "postgres", host: "db", port: undefined }]);
    expect(values(inside)).toEqual({ DB_HOST: "db" });
    expect(commands(inside.steps)).toEqual(["python ./manage.py migrate"]);
  });
});

describe("where CI is silent", () => {
  test("example variables, the compose file, version files and `make test` speak", async () => {
    const stated = await read(
      {
        ".env.example": `NODE_ENV=development\nEMPTY=\nNAME=shop\nMONGODB_URL=mongodb://127.0.0.1:27018/${braced("NAME")}\nAPI=redis://cache.example.com\n`,
        ".env.test": "NAME=tests\n",
        "docker-compose.yml": stringify({
          services: { mongodb: { image: "mongo:7", ports: ["27017:27017"] } },
        }),
        Makefile: "test:\n\tmkdir uploads\n\tnpx jest\n",
        ".nvmrc": "v20.11.0\n",
        ".tool-versions": "nodejs 20.11.0\njava temurin-21.0.1\nterraform 1.0\n",
        "mise.toml": '[tools]\npython = { version = "3.12" }\n',
        "package.json": { engines: { node: ">=18", npm: ">=9" } },
        "go.mod": "module x\n\ngo 1.22\n",
      },
      "a.test.js",
    );
    expect(values(stated)).toEqual({
      NAME: "tests",
      MONGODB_URL: "mongodb://127.0.0.1:27018/shop",
      API: "redis://cache.example.com",
    });
    expect(stated.services).toMatchObject([
      { kind: "mongodb", image: "mongo:7", port: 27018, database: "shop" },
    ]);
    expect(commands(stated.steps)).toEqual(["mkdir uploads"]);
    expect(versions(stated)).toEqual([
      "node 20.11.0",
      "python 3.12",
      "java 21.0.1",
      "node >=18",
      "go >=1.22",
    ]);
  });

  test("but a job that needs no database outranks them", async () => {
    const stated = await inCi(["pytest"], {
      ".env.example": "DATABASE_URL=postgres://localhost/shop\n",
      "compose.yml": stringify({ services: { db: { image: "postgres" } } }),
    });
    expect([stated.services, stated.variables]).toEqual([[], []]);
  });
});

test("a later commit is read again where a script that CI calls has come or changed", async () => {
  const stepsWith = async (files) => commands((await inCi(["./prepare.sh", "pytest"], files)).steps);
  expect(await stepsWith({})).toEqual(["./prepare.sh"]);
  expect(await stepsWith({ "prepare.sh": "mkdir a" })).toEqual(["mkdir a"]);
  expect(await stepsWith({ "prepare.sh": "mkdir b" })).toEqual(["mkdir b"]);
});

test("files that are broken, circular or boundless state nothing, and end", async () => {
  const axis = Array.from({ length: 50 }, (_, at) => at);
  const stated = await read({
    [CI]: workflow({
      loop: { uses: `./${CI}` },
      huge: job(["./a.sh", "make", "npm run a"], {
        strategy: { matrix: { a: axis, b: axis, c: axis, d: axis } },
      }),
      odd: {
        steps: [null, 3, { run: ["x"] }, { run: `if (( ${$("a b")}`, env: "x", with: [] }],
        services: [1],
        env: [],
      },
    }),
    ".github/workflows/broken.yml": "jobs: [\n",
    ".gitlab-ci.yml":
      "include: .gitlab-ci.yml\na: { extends: a, script: [!reference [a, script], !reference [a, script]] }\n",
    "a.sh": "./a.sh; ./a.sh; ./a.sh\n",
    Makefile: "A = $(A)$(A)\nall: all\n\t$(MAKE) $(A)\n",
    "package.json": { scripts: { a: "npm run b", b: "npm run a" } },
    "compose.yml": "services: { db: { image: [], ports: 3, environment: 4, depends_on: db } }",
  });
  expect(stated.tests).toEqual([]);
});
