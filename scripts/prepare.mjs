// `npm install --global .` in a fresh clone calls this without having installed what the build needs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { installDependencies, root, run } from "./setup.mjs";

if (!existsSync(join(root, "node_modules", "tsdown"))) installDependencies();
run("npm", ["run", "--silent", "--global=false", "build"]);
