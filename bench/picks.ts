// What a recommendation says against how its pick really stands, for each basis. It reads MERGERATE_REFERENCE_DATA.
// Usage: npx tsx bench/picks.ts [REPLAYS]
import { saidAndReal } from "../src/analysis/decision/replay.js";
import { BASES } from "../test/support/picks.js";

const repeats = Number(process.argv[2] ?? 3000);
const pair = ({ said, real }: { said: number; real: number }): string =>
  `${said.toFixed(2)} / ${real.toFixed(2)}`;

for (const [basis, replay] of Object.entries(BASES)) {
  for (const draw of [2, 3, 8]) {
    const { said, real, thirds } = saidAndReal(await replay({ draw, repeats }));
    const near = pair({ said: said.chanceNearBest, real: real.chanceNearBest });
    console.log(`${basis}, ${draw} agents: ${near}; by third ${thirds.map(pair).join(", ")}`);
  }
}
