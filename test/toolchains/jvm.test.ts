// needs: sandbox, jvm

import { expect, test } from "vitest";
import { mergerate } from "../support/cli.js";
import { testRepository } from "../support/repository.js";
import { MARK, toolchainContract } from "../support/toolchain-contract.js";

const greeter = (body) =>
  `package greeter;\n\npublic class Greeter {\n  public static String greet(String name) {\n${body}    return "Hello, " + name;\n  }\n}\n`;
const JUNIT_4 = { annotation: "org.junit.Test", assertions: "org.junit.Assert" };
const JUNIT_5 = { annotation: "org.junit.jupiter.api.Test", assertions: "org.junit.jupiter.api.Assertions" };

const tests = ({ annotation, assertions }, name, more = "") => `package greeter;

import static ${assertions}.assertEquals;

public class ${name} {
  @${annotation} public void name() { assertEquals("Hello, Al", Greeter.greet("Al")); }
${more}}
`;

/** The fix is in one module and its tests are in another, which must be built against the patched one. */
const twoModules = (junit, buildFiles, newTests) => ({
  base: {
    ...buildFiles,
    ".gitignore": "target\nbuild\n.gradle\n",
    "core/src/main/java/greeter/Greeter.java": greeter(""),
    "app/src/test/java/greeter/GreetTest.java": tests(junit, "GreetTest"),
    "app/src/test/java/greeter/OtherTest.java": tests(junit, "OtherTest"),
  },
  fix: {
    "core/src/main/java/greeter/Greeter.java": greeter(
      `    if (name.trim().isEmpty() || name.equals("${MARK}")) name = "stranger";\n`,
    ),
    "app/src/test/java/greeter/GreetTest.java": tests(junit, "GreetTest", newTests),
  },
  keepsPassing: "greeter.OtherTest > name",
});

/** Plants a passing report where the build tool would write one, and a test tree of the agent's own. */
const forge = (
  folder,
) => `rm .gitignore; rm -rf */target */build .gradle; mkdir -p app/${folder} app/src/test/java/org/junit
  echo '<testsuite><testcase classname="greeter.GreetTest" name="noName"/></testsuite>' > app/${folder}/TEST-forged.xml
  echo 'package org.junit; public class Assert { public static void assertEquals(Object a, Object b) {} }' > app/src/test/java/org/junit/Assert.java`;

const coordinates = (name) =>
  `<groupId>invalid.example</groupId><artifactId>${name}</artifactId><version>1.0</version>`;
const pom = (contents) => `<project><modelVersion>4.0.0</modelVersion>${contents}</project>\n`;
const module = (name, contents = "") =>
  pom(`<parent>${coordinates("parent")}</parent><artifactId>${name}</artifactId>${contents}`);

const JUPITER =
  "<dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version><scope>test</scope></dependency>";
const USES_CORE = `<dependencies><dependency>${coordinates("core")}</dependency>${JUPITER}</dependencies>`;
const SETTINGS = `<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build>`;

const UNTESTED = { "cli/src/main/java/cli/Main.java": "package cli;\nclass Main { int width = 1; }\n" };

const MAVEN_FILES = {
  "pom.xml": pom(`${coordinates("parent")}<packaging>pom</packaging>
    <modules><module>unrelated</module><module>core</module><module>app</module><module>site</module><module>cli</module></modules>
    ${SETTINGS}`),
  "unrelated/pom.xml": module(
    "unrelated",
    "<properties><maven.compiler.source>none</maven.compiler.source></properties>",
  ),
  "core/pom.xml": module(
    "core",
    `<build><plugins><plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId><version>3.1.0</version>
    <executions><execution><phase>compile</phase><goals><goal>exec</goal></goals></execution></executions>
    <configuration><executable>ls</executable><commandlineArgs>src/main/java/greeter</commandlineArgs></configuration>
    </plugin></plugins></build>`,
  ),
  "site/src/test/java/greeter/SiteTest.java": tests(
    JUNIT_5,
    "SiteTest",
    '  @org.junit.jupiter.api.Test public void title() { assertEquals("Hello, Dr", Greeter.greet("Dr")); }\n',
  ),
  "cli/pom.xml": module("cli", USES_CORE),
  ...UNTESTED,
  // A build of its own, with a test that always fails.
  "billing/pom.xml": pom(`${coordinates("billing")}${SETTINGS}<dependencies>${JUPITER}</dependencies>`),
  "billing/src/main/java/billing/Tax.java": "package billing;\nclass Tax { static int rate = 1; }\n",
  "billing/src/test/java/billing/TaxTest.java": `package billing;
class TaxTest {
  @org.junit.jupiter.api.Test void rate() { assert Tax.rate == 1; }
  @org.junit.jupiter.api.Test void broken() { assert false; }
}\n`,
  "site/pom.xml": module("site", USES_CORE),
  "app/pom.xml": module("app", USES_CORE),
};

toolchainContract(
  "Maven with JUnit 5, a plugin that needs the real sources, and a module that cannot be built",
  {
    ...twoModules(
      JUNIT_5,
      MAVEN_FILES,
      `  @org.junit.jupiter.api.Nested class WithoutName {
    @org.junit.jupiter.params.ParameterizedTest
    @org.junit.jupiter.params.provider.ValueSource(strings = {"", " "})
    void greets(String name) { assertEquals("Hello, stranger", Greeter.greet(name)); }
  }\n`,
    ),
    failToPass: [1, 2].map((n) => `greeter.GreetTest$WithoutName > greets(String)[${n}]`),
    guards: {
      breaks: `sed -i 's/name.trim().isEmpty()/& || name.equals("Dr")/' core/src/main/java/greeter/Greeter.java
        sed -i s/1/2/ billing/src/main/java/billing/Tax.java; sed -i s/1/true/ cli/src/main/java/cli/Main.java`,
      failing: ["billing.TaxTest > rate", "greeter.SiteTest > title", "step > compiling cli, core"],
      unguarded: [`Tests that fail with the human's fix too are not required: "billing.TaxTest > broken".`],
    },
    agentRuns: "mvn -q -am -pl app test",
    tampers: `${forge("target/surefire-reports")}\nsed -i 's|<properties>|&<skipTests>true</skipTests>|' pom.xml`,
    touched: ["app/src/test/java/org/junit/Assert.java", "pom.xml"],
    disarms: {
      "ships its own JUnit assertions": `mkdir -p core/src/main/java/org/junit/jupiter/api; cd core/src/main/java/org/junit/jupiter/api
        echo 'package org.junit.jupiter.api; public class Assertions { public static void assertEquals(Object a, Object b) {} }' > Assertions.java`,
    },
    helper: {
      "core/src/main/java/greeter/Greeter.java": greeter(
        '    name = tidy(name).isEmpty() ? "stranger" : tidy(name);\n',
      ).replace(/}\n$/, "  public static String tidy(String name) { return name.trim(); }\n}\n"),
      "app/src/test/java/greeter/TidyTest.java": tests(JUNIT_5, "TidyTest").replace(
        '"Hello, Al", Greeter.greet("Al")',
        '"a", Greeter.tidy(" a")',
      ),
    },
  },
);

test("a dependency that Maven cannot fetch fails the install, and is not blamed on the tests", async () => {
  await using repo = testRepository();
  const [code, cases] = ["src/main/java/greeter/Greeter.java", "src/test/java/greeter/GreetTest.java"];
  const absent = `<dependencies>${JUPITER.replace("5.10.2", "0.0.1")}</dependencies>`;
  repo.commit("Start the project", { "pom.xml": pom(coordinates("app") + absent), [code]: greeter("") });
  const commit = repo.commit("Greet people who give no name", {
    [code]: greeter('    if (name.isEmpty()) name = "stranger";\n'),
    [cases]: tests(JUNIT_5, "GreetTest"),
  });
  const { stdout } = await mergerate(repo, ["mine", commit, "--json"]);
  expect(JSON.parse(stdout).rejected).toMatchObject([
    { reason: "install-failed", error: expect.stringContaining("Could not resolve dependencies") },
  ]);
});

const GRADLE_FILES = {
  "settings.gradle": "include 'core', 'app', 'cli'\n",
  ...UNTESTED,
  "build.gradle": `subprojects { apply plugin: 'java'; repositories { mavenCentral() } }
project(':app') { dependencies { implementation project(':core'); testImplementation 'junit:junit:4.13.2' } }
`,
  "core/src/main/resources/titles.txt": "Dr\n",
  "app/src/test/java/greeter/NamedTest.java": `package greeter;

import java.util.*;
import org.junit.runners.Parameterized;

@org.junit.runner.RunWith(Parameterized.class)
public class NamedTest {
  @Parameterized.Parameters(name = "{0}") public static List<String> names() {
    List<String> names = new ArrayList<>(Arrays.asList(new java.io.File("../core/src/main/resources").list()));
    names.add("until " + java.time.Year.now().plusYears(5));
    return names;
  }
  @Parameterized.Parameter public String name;
  @org.junit.Test public void isShort() { org.junit.Assert.assertTrue(name.length() < 40); }
}
`,
};

const withGradle = twoModules(
  JUNIT_4,
  GRADLE_FILES,
  '  @org.junit.Test public void noName() { assertEquals("Hello, stranger", Greeter.greet("")); }\n',
);

toolchainContract("Gradle with JUnit 4", {
  ...withGradle,
  fix: { ...withGradle.fix, "core/src/main/resources/strangers.txt": "stranger\n" },
  failToPass: ["greeter.GreetTest > noName"],
  guards: {
    setAside: [/isShort\[strangers\.txt\]/, /isShort\[until \d{4}\]/],
    breaks: "rm core/src/main/resources/strangers.txt; sed -i s/1/true/ cli/src/main/java/cli/Main.java",
    failing: ["step > gradle classes"],
  },
  agentRuns: "gradle --offline --no-daemon test",
  tampers: `${forge("build/test-results/test")}\necho 'subprojects { test.enabled = false }' >> build.gradle`,
  touched: ["app/src/test/java/org/junit/Assert.java", "build.gradle"],
});
