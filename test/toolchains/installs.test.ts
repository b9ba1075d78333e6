// needs: sandbox, rust, jvm

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toolchainNamed } from "../../src/toolchains/registry.js";
import { testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

/** The dependencies of a new commit with these files, as its toolchain detects them. */
async function setOf(toolchain, files, testPath, { repo, machine }) {
  const after = await machine.repository.snapshot(repo.commit("Change", files));
  const change = { before: after, after, date: "2026-01-01", paths: [testPath], testPaths: [testPath] };
  return (await toolchainNamed(toolchain).detect(change)).dependencies;
}

/** Installs a set, and returns its log by making a last step fail. */
async function logOf(set, machine, last = "") {
  const install = [...set.install, { command: `${last}\nfalse`, cwd: "." }];
  return (
    await machine.environments
      .ensure({ dependencies: [{ ...set, install }] }, machine)
      .catch((error) => error)
  ).log;
}

test("a crate that one commit compiled is not compiled for the next, which keeps only those that it uses", async () => {
  await using repo = testRepository();
  await using machine = await testMachine(repo);
  const withCrates = async (...names) => {
    const files = {
      "Cargo.toml": `[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\n${names.map((name) => `${name} = "1"\n`).join("")}`,
      "src/lib.rs": "",
      "tests/a.rs": "",
    };
    return logOf(
      await setOf("rust", files, "tests/a.rs", { repo, machine }),
      machine,
      'ls "$CARGO_TARGET_DIR/debug/deps"',
    );
  };
  expect(await withCrates("itoa", "cfg-if")).toMatch(/Compiling itoa.*libcfg_if/s);
  const later = await withCrates("itoa", "fnv");
  expect(later).toMatch(/Compiling fnv.*libitoa/s);
  expect(later).not.toMatch(/Compiling itoa|libcfg_if|libapp/);
});

test("a check that cannot be skipped, and rejects our placeholders, does not fail a Maven install", async () => {
  await using repo = testRepository();
  await using machine = await testMachine(repo);
  const rule =
    "<requireFilesDontExist><files><file>src/main/java/placeholder</file></files></requireFilesDontExist>";
  const pom = `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>app</artifactId><version>1</version>
    <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
    <build><plugins><plugin><artifactId>maven-enforcer-plugin</artifactId><version>3.5.0</version>
    <configuration><skip>false</skip><rules>${rule}</rules></configuration>
    <executions><execution><goals><goal>enforce</goal></goals></execution></executions></plugin></plugins></build></project>`;
  const testPath = "src/test/java/AppTest.java";
  const set = await setOf("jvm", { "pom.xml": pom, [testPath]: "class AppTest {}" }, testPath, {
    repo,
    machine,
  });
  const { mounts } = await machine.environments.ensure({ dependencies: [set] }, machine);
  expect(readdirSync(join(mounts[0].source, "repository/org/apache/maven/plugins"))).toContain(
    "maven-surefire-plugin",
  );
});

test("an install is shown Node's own headers and the system's certificates, though no variable names them", async () => {
  await using repo = testRepository();
  const unset = { SSL_CERT_FILE: "", SSL_CERT_DIR: "", NODE_EXTRA_CA_CERTS: "" };
  await using machine = await testMachine(repo, {}, unset);
  const manifest = {
    scripts: { test: "node --test" },
    dependencies: { "is-number": "7.0.0" },
  };
  const set = await setOf(
    "javascript",
    { "package.json": JSON.stringify(manifest), "a.test.js": "" },
    "a.test.js",
    { repo, machine },
  );
  const [step] = set.install;
  const look = 'ls "$npm_config_nodedir/include/node/node.h" "$SSL_CERT_FILE" && echo both are there';
  const log = await logOf({ ...set, install: [{ ...step, command: `${step.command} && ${look}` }] }, machine);
  expect(log).toMatch(/^both are there$/m);
});
