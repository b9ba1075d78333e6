import { expect, test } from "vitest";
import { causeOf, errorLine, looksForServer, onlyLacksInternet } from "../../src/mining/diagnosis/causes.js";
import { diagnose } from "../../src/mining/diagnosis/diagnosis.js";
import { StepLog } from "../../src/workspace/step-log.js";

const POSTGRES = { db: { kind: "postgres" } };

function logOf(...steps) {
  const log = new StepLog();
  for (const { says, services, code = 1 } of steps) {
    log.begin({ command: "first line\nError: a second line, which is no output", cwd: "." }, services);
    log.add(Buffer.from(says));
    log.end({ code, seconds: 1 });
  }
  return log.text;
}

function diagnosisOf(reason, log) {
  return diagnose(0, [{ reason, detail: "It failed.", error: errorLine(reason, log) }], () => log);
}

test.each([
  [
    "install-failed",
    "Because the current Python version (3.11.7) does not satisfy Python>=3.12 and",
    "uv python install 3.12",
  ],
  [
    "install-failed",
    "_mysql.c:29:10: fatal error: mysql.h: No such file or directory",
    "install default-libmysqlclient-dev",
  ],
  [
    "install-failed",
    "Command 'pkg-config --exists mysqlclient' returned non-zero exit status 1.",
    "install default-libmysqlclient-dev",
  ],
  ["install-failed", "Error: pg_config executable not found.", "install libpq-dev"],
  [
    "install-failed",
    "ConfigurationError: Could not run curl-config: [Errno 2] No such file",
    "install libcurl4-openssl-dev",
  ],
  [
    "install-failed",
    "The system library `openssl` required by crate `openssl-sys` was not found.",
    "install libssl-dev",
  ],
  ["install-failed", "error: linker `cc` not found", "install build-essential"],
  [
    "install-failed",
    "a.c:1:10: fatal error: rare/thing.h: No such file or directory",
    "apt-file search rare/thing.h",
  ],
  [
    "install-failed",
    "[ERROR] Failed to execute goal: Formatting violations found in the following files:",
    "check of style",
  ],
  ["install-failed", "invalid peer certificate: UnknownIssuer", "SSL_CERT_FILE"],
  ["install-failed", "npm error code EAI_AGAIN", "Check the network"],
  ["install-failed", "npm error code E401", "`registries`"],
  ["install-failed", "npm error something else", "Mend what the log shows"],
  ["no-report", "ImportError: libGL.so.1: cannot open shared object file", "install libgl1"],
  ["no-report", "django.db.utils.OperationalError: unable to open database file", "under `setup`"],
  ["no-report", 'Error: Config validation error: "MONGODB_URL" is required', "that variable"],
  ["no-report", "KeyError: 'DATABASE_URL'", "that variable"],
  ["fails-after", 'UndefinedTable: relation "user" does not exist', "migrates it"],
  ["fails-after", "connect ECONNREFUSED 127.0.0.1:6379", "services: { db: redis }"],
])("%s with %j is answered with %j, and the line is shown", (reason, line, advice) => {
  const noise = "and so on\n".repeat(50);
  const log = logOf(
    { says: "Error: harmless, ECONNREFUSED", code: 0 },
    { says: `Error: it failed\n${noise}${line}\n${noise}` },
  );
  const diagnosis = diagnosisOf(reason, line.includes("something else") ? logOf({ says: line }) : log);
  expect(diagnosis.advice).toContain(advice);
  expect(diagnosis.logTail).toContain(line);
});

test("a service that is there already is never asked for", () => {
  const refused = { says: "connect ECONNREFUSED 127.0.0.1:5433" };
  expect(diagnosisOf("fails-after", logOf({ ...refused, services: POSTGRES })).advice).toContain(
    "elsewhere than at db:5432",
  );
  expect(diagnosisOf("build-failed", logOf(refused, { says: "", services: POSTGRES })).advice).toContain(
    "Move that command to `setup`",
  );
});

test("only a library that we can name makes a commit wait for the machine", () => {
  const isMissing = (header) =>
    causeOf("no-report", logOf({ says: `fatal error: ${header}: No such file` })).isMissing;
  expect(["ffi.h", "generated.h"].map(isMissing)).toEqual([true, false]);
});

test("a server that the machine lacks is not blamed for a host on the internet", () => {
  const logs = [
    "connect ECONNREFUSED 127.0.0.1:5432",
    'could not translate host name "db" to address',
    "Failed to resolve 'db.example.com' (Temporary failure in name resolution)",
  ];
  expect(logs.map((log) => looksForServer(log, POSTGRES))).toEqual([true, true, false]);
});

test("no further build is worth trying for tests that only lack the internet", () => {
  const offline = "Error: getaddrinfo EAI_AGAIN example.org";
  const logs = [
    logOf({ says: offline }),
    logOf({ says: `${offline}\nError: Cannot find module '../dist/app.js'` }),
    logOf({ says: `${offline}\nNo module named 'shop._version'` }),
    logOf({ says: offline, code: 0 }, { says: "expected 1 to be 2" }),
    logOf({ says: 'could not translate host name "db" to address' }),
  ];
  expect(logs.map(onlyLacksInternet)).toEqual([true, false, false, false, false]);
});
