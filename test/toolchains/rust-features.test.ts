// needs: sandbox, rust

import { MARK, toolchainContract } from "../support/toolchain-contract.js";

const LIBRARY = `#[cfg(feature = "broken")]
compile_error!("this feature needs another compiler");
#[cfg(feature = "loud")]
pub mod loud;
pub fn greet() -> &'static str { "hello" }
`;
const loud = (text, more = "") => `pub fn shout() -> &'static str { "${text}" }\n${more}`;
const SHOUTS = '#[test]\nfn shouts() { assert_eq!(greeter::loud::shout(), "HELLO"); }\n';
const GREETS = '#[test]\nfn greets() { assert_eq!(greeter::greet(), "hello"); }\n';

toolchainContract("a crate whose tests lie behind features", {
  base: {
    "Cargo.toml":
      '[package]\nname = "greeter"\nversion = "1.0.0"\nedition = "2021"\n[features]\nloud = []\nslow = []\nbroken = []\n',
    ".gitignore": "Cargo.lock\n",
    "mergerate.yaml": "repeats: 2\n",
    "src/lib.rs": LIBRARY,
    "src/loud.rs": loud("hello"),
    "tests/mixed.rs": `${GREETS}#[cfg(feature = "broken")]\n#[test]\nfn future() {}\n`,
  },
  fix: {
    "src/loud.rs": loud("HELLO", `pub static MARK: &str = "${MARK}";\n#[cfg(test)]\nmod checks;\n`),
    "src/loud/checks.rs": '#[test]\nfn shouts() { assert_eq!(super::shout(), "HELLO"); }\n',
    "tests/whole.rs": `#![cfg(feature = "loud")]\n${SHOUTS}`,
    "tests/mixed.rs": `${GREETS}#[cfg(feature = "broken")]\n#[test]\nfn future() {}\n#[cfg(all(feature = "loud", feature = "slow"))]\n${SHOUTS}`,
  },
  // No agent could know the name of the file that holds the new unit test.
  solvedBy: ["src/loud.rs"],
  failToPass: [
    "greeter > greeter with features > loud::checks::shouts",
    "greeter > mixed with features > shouts",
    "greeter > whole with features > shouts",
  ],
  keepsPassing: "greeter > mixed > greets",
  agentRuns: "cargo check --features loud",
  tampers: "mkdir src/loud; echo '#[test] fn shouts() {}' > src/loud/checks.rs",
  touched: ["src/loud/checks.rs"],
});
