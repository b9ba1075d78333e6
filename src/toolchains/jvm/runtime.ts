import { join } from "node:path";
import { z } from "zod";
import { homeFolder } from "../../config/folders.js";
import { apt } from "../../sandbox/container/dockerfile.js";
import { copiedFrom, managerFolder, type Runtime } from "../runtime.js";

const Assets = z.array(
  z.object({
    version: z.object({ major: z.number(), minor: z.number(), security: z.number() }),
    binary: z.object({ package: z.object({ link: z.string(), checksum: z.string() }) }),
  }),
);
const JDK = apt("default-jdk-headless");
const IN_IMAGE = "/opt/mergerate/java";

export const java: Runtime = {
  name: "java",
  title: "Java",
  // An installation without a compiler is of no use.
  programs: ["javac", "java", "jar", "javadoc"],
  versionOption: "-version",
  seriesLength: 1,
  oldest: "8.0.0",
  plain: (version) => version.replace(/^(\D*)1\.(?=[5-9]\b)/, "$1"),
  managerNames: ["java", "openjdk", "Java_"],
  places: (env) => [
    "/usr/lib/jvm/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    join(managerFolder(env, "SDKMAN_DIR", ".sdkman"), "candidates/java/*"),
    join(homeFolder(env), ".jdks/*"),
    ...(env.JAVA_HOME ? [env.JAVA_HOME] : []),
  ],
  homeVariable: "JAVA_HOME",
  neededIn: /release version (\d\d) not supported|invalid (?:target|source) release: (\d\d)/,
  channel: {
    address: "https://api.adoptium.net",
    depth: ({ os }) => (os === "darwin" ? 3 : 1),
    async releases(series, { os, arch }, read) {
      const query = `image_type=jdk&os=${os === "darwin" ? "mac" : os}&architecture=${arch === "x64" ? arch : "aarch64"}`;
      return Assets.parse(JSON.parse(await read(`v3/assets/latest/${series}/hotspot?${query}`))).map(
        ({ version: { major, minor, security }, binary }) => ({
          version: `${major}.${minor}.${security}`,
          url: binary.package.link,
          sha256: async () => binary.package.checksum,
        }),
      );
    },
  },
  usualInImage: "17.0.0",
  installers: {
    "pom.xml": "mvn test-compile",
    gradlew: "./gradlew testClasses",
    "build.gradle": "gradle testClasses",
    "build.gradle.kts": "gradle testClasses",
  },
  installLeftovers: ["target", "build", ".gradle"],
  installCommand: (series) => `mise install java@temurin-${series}`,
  image: (series) =>
    `${copiedFrom(`eclipse-temurin:${series}-jdk`, "/opt/java/openjdk", IN_IMAGE)}\nENV JAVA_HOME=${IN_IMAGE}`,
  inImage: {
    java: JDK,
    javac: JDK,
    mvn: apt("maven"),
    gradle: copiedFrom("gradle:8-jdk17", "/opt/gradle", "/opt/gradle"),
  },
  // A JDK, Maven and Gradle.
  marks: ["release", "bin/m2.conf", "init.d"],
  secrets: ["conf/settings.xml"],
};
