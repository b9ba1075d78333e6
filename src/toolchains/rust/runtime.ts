import { join } from "node:path";
import { managerFolder, type Runtime, targetTriple } from "../runtime.js";
import { tableAt, tomlTable, valueAt } from "../toml.js";

const ADDRESS = "https://static.rust-lang.org";

function image(series: string): string {
  const folder = `/opt/mergerate/rust${series}`;
  return `COPY --from=docker.io/library/rust:${series}-slim /usr/local/rustup/toolchains ${folder}\nRUN ln -sf ${folder}/*/bin/* /usr/local/bin/`;
}

export const rustc: Runtime = {
  name: "rust",
  title: "Rust",
  programs: ["rustc", "cargo", "rustdoc"],
  versionOption: "--version",
  seriesLength: 2,
  oldest: "1.63.0",
  managerNames: ["rust"],
  places: (env) => [join(managerFolder(env, "RUSTUP_HOME", ".rustup"), "toolchains/*")],
  neededIn: /requires rustc ([\d.]*\d)/,
  channel: {
    address: ADDRESS,
    // Each component has a folder of its own, and together they make one installation.
    depth: () => 2,
    async releases(series, platform, read) {
      const rust = tableAt(tomlTable(await read(`dist/channel-rust-${series}.toml`)), "pkg", "rust");
      const { url, hash } = tableAt(rust, "target", targetTriple(platform));
      const [version = ""] = String(valueAt(rust, "version")).split(" ");
      if (typeof url !== "string") return [];
      return [{ version, url: url.replace(`${ADDRESS}/`, ""), sha256: async () => String(hash) }];
    },
  },
  usualInImage: "1.95.0",
  installers: { "Cargo.toml": "cargo fetch" },
  installLeftovers: ["Cargo.lock", "target"],
  installCommand: (series) => `rustup toolchain install ${series}`,
  image,
  inImage: { cargo: image("1"), rustc: image("1") },
  marks: ["lib/rustlib"],
  secrets: [],
};
