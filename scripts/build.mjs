// Bundles dist/ as tsdown.config.ts says. tsdown's own command would first tell users of Node 20 to upgrade.
import { build } from "tsdown";

await build({ logLevel: "error" });
