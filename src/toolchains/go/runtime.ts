import { join } from "node:path";
import { z } from "zod";
import { homeFolder } from "../../config/folders.js";
import { copiedFrom, managerFolder, type Runtime } from "../runtime.js";

const Index = z.array(
  z.object({ version: z.string(), files: z.array(z.object({ filename: z.string(), sha256: z.string() })) }),
);

const image = (series: string): string =>
  copiedFrom(`golang:${series}`, "/usr/local/go", `/opt/mergerate/go${series}`);

export const golang: Runtime = {
  name: "go",
  title: "Go",
  programs: ["go", "gofmt"],
  versionOption: "version",
  seriesLength: 2,
  oldest: "1.18.0",
  managerNames: ["go", "golang"],
  places: (env) => [
    join(homeFolder(env), "sdk/go*"),
    join(managerFolder(env, "GOENV_ROOT", ".goenv"), "versions/*"),
    join(managerFolder(env, "GVM_ROOT", ".gvm"), "gos/*"),
    "/usr/lib/go-*",
    "/usr/local/go",
  ],
  neededIn: /requires go >= ([\d.]+)/,
  channel: {
    address: "https://go.dev/dl",
    depth: () => 1,
    releases: async (_series, { os, arch }, read) =>
      Index.parse(JSON.parse(await read("?mode=json&include=all"))).flatMap(({ version, files }) =>
        files
          .filter(({ filename }) => filename === `${version}.${os}-${arch === "x64" ? "amd64" : arch}.tar.gz`)
          .map(({ filename, sha256 }) => ({
            version: version.replace(/^go(\d+\.\d+)$/, "go$1.0").slice(2),
            url: filename,
            sha256: async () => sha256,
          })),
      ),
  },
  usualInImage: "1.26.0",
  installers: { "go.mod": "go mod download" },
  installLeftovers: [],
  installCommand: (series) => `mise install go@${series}`,
  image,
  inImage: { go: image("1") },
  marks: ["pkg/tool"],
  secrets: [],
};
