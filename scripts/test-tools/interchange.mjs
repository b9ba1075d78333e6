import { join } from "node:path";

const RELEASES = ["harbor==0.26.0", "swebench==5.0.2"];
/** What their loaders, validators and graders import. The rest of their dependencies serve agents and clouds. */
const IMPORTED = [
  "pydantic",
  "pathspec",
  "shortuuid",
  "toml",
  "datasets",
  "docker",
  "modal",
  "python-dotenv",
  "tenacity",
  "unidiff",
];

export default function install({ once, run, system }) {
  once("interchange", [...RELEASES, ...IMPORTED], (folder) => {
    system({ "python3-venv": "python3 -c 'import ensurepip'" });
    run("python3", ["-m", "venv", folder]);
    const pip = (...args) => run(join(folder, "bin", "pip"), ["install", "--quiet", "--no-compile", ...args]);
    pip(...IMPORTED);
    // Harbor asks for Python 3.12 and Debian 12 has 3.11, of which its loaders miss only `typing.override`.
    pip("--no-deps", "--ignore-requires-python", ...RELEASES);
  });
}
