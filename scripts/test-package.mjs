// Installs the package as a user would, and tries it on Node 20 and 24. Both come from conda-forge.
import { runVitest, say, setUpProduct, succeeds } from "./setup.mjs";
import { installers } from "./test-tools.mjs";

if (!succeeds("command -v micromamba")) {
  say("this check gets its Node versions with micromamba. Install that, and try again.");
  process.exit(1);
}
setUpProduct();
for (const major of [20, 24]) installers.conda(`node-${major}`, [`nodejs=${major}`]);
runVitest(["--config", "test/package/vitest.config.ts"]);
