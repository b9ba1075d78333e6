import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root, setUpProduct } from "./setup.mjs";

setUpProduct();
// npm moves to the package's folder; the user's paths start where they typed the command.
process.chdir(process.env.INIT_CWD ?? ".");
if (process.argv.length === 2) process.argv.push("demo");
await import(pathToFileURL(join(root, "dist", "cli.cjs")).href);
