import { runVitest, setUpProduct } from "./setup.mjs";
import { installTestTools } from "./test-tools.mjs";

setUpProduct();
await installTestTools();
runVitest(process.argv.slice(2));
