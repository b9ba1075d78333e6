import { join } from "node:path";
import { homeFolder } from "../../config/folders.js";
import { copiedFrom, managerFolder, type Runtime } from "../runtime.js";

/** Ruby has no toolchain of its own, and its projects pin their version more strictly than most. */
export const ruby: Runtime = {
  name: "ruby",
  title: "Ruby",
  programs: ["ruby", "gem", "bundle", "rake"],
  versionOption: "--version",
  seriesLength: 2,
  oldest: "2.0.0",
  managerNames: ["ruby", "Ruby"],
  places: (env) => [
    join(managerFolder(env, "RBENV_ROOT", ".rbenv"), "versions/*"),
    join(homeFolder(env), ".rvm/rubies/*"),
    join(homeFolder(env), ".rubies/*"),
  ],
  usualInImage: "0.0.0",
  installers: { Gemfile: "bundle install" },
  installLeftovers: ["Gemfile.lock"],
  installCommand: (series) => `mise install ruby@${series}`,
  image: (series) => `${copiedFrom(`ruby:${series}`, "/usr/local", "/usr/local")}\nRUN ldconfig`,
  inImage: {},
  marks: ["lib/ruby"],
  secrets: [],
};
