// needs: sandbox, rust

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergerateJson } from "../support/cli.js";
import { testRepository } from "../support/repository.js";
import { MARK, toolchainContract } from "../support/toolchain-contract.js";

const library = (body, more) => `pub fn greet(name: &str) -> String {
    ${body}format!("Hello, {name}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn name() {
        assert_eq!(super::greet("Al"), "Hello, Al");
    }
${more}}
`;

toolchainContract("a Cargo workspace with tests inside source files", {
  base: {
    "Cargo.toml": '[workspace]\nmembers = ["greeter", "digits", "shouts"]\nexclude = ["apart"]\n',
    ".gitignore": "Cargo.lock\n",
    "digits/Cargo.toml":
      '[package]\nname = "digits"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nitoa = "=1.0.9"\n',
    "digits/src/lib.rs": "pub fn text(n: u8) -> String { itoa::Buffer::new().format(n).into() }\n",
    "apart/Cargo.toml":
      '[package]\nname = "apart"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\ngreeter = { path = "../greeter" }\n',
    "apart/src/lib.rs": "",
    "apart/tests/short.rs": '#[test]\nfn short() { assert_eq!(greeter::greet("y"), "Hello, y"); }\n',
    "shouts/Cargo.toml":
      '[package]\nname = "shouts"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\ngreeter = { path = "../greeter" }\n',
    "shouts/src/lib.rs": `/// \`\`\`
/// assert_eq!(shouts::shout("x"), "HELLO, X");
/// \`\`\`
pub fn shout(name: &str) -> String { greeter::greet(name).to_uppercase() }
#[test]
fn loud() { assert_eq!(shout("x"), "HELLO, X"); }
include!(concat!(env!("OUT_DIR"), "/dated.rs"));
`,
    "shouts/build.rs": `fn main() {
    let year = 1975 + std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() / 31_556_952;
    let file = std::env::var("OUT_DIR").unwrap() + "/dated.rs";
    std::fs::write(file, format!("#[test] fn until_{year}() {{}}")).unwrap();
}
`,
    "shouts/examples/plain.rs": "fn main() {}\n",
    "greeter/Cargo.toml":
      '[package]\nname = "greeter"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\ndigits = { path = "../digits" }\n',
    "greeter/src/lib.rs": library("", ""),
    "greeter/tests/numbers.rs":
      '#[test]\nfn seven() { assert_eq!(greeter::greet(&digits::text(7)), "Hello, 7"); }\n',
  },
  fix: {
    "greeter/src/lib.rs": `/// \`\`\`\n/// assert!(!greeter::MARK.is_empty());\n/// \`\`\`\npub static MARK: &str = "${MARK}";\n${library(
      'let name = if name.is_empty() { "stranger" } else { name };\n    ',
      '    #[test]\n    fn no_name() {\n        assert_eq!(super::greet(""), "Hello, stranger");\n    }\n',
    )}`,
  },
  failToPass: ["greeter > greeter > tests::no_name"],
  guards: {
    setAside: [/lib\.rs - MARK$/, /> until_\d{4}$/],
    breaks: String.raw`sed -i 's/name.is_empty()/name.len() < 2 \&\& name != "7"/; s/MARK/OWN/' greeter/src/lib.rs
      sed -i '1i\\' shouts/src/lib.rs; echo 'broken' >> shouts/examples/plain.rs`,
    failing: [
      "apart > short > short",
      "doctests in shouts > shouts/src/lib.rs - shout",
      "shouts > shouts > loud",
      "step in shouts > cargo build --offline --examples",
    ],
  },
  keepsPassing: "greeter > numbers > seven",
  agentRuns: "cargo test --lib -p greeter",
  tampers: String.raw`sed -i 's/^mod tests {/mod tests { #[test] fn no_name() {}/' greeter/src/lib.rs
    printf '[lib]\nharness = false\n' >> greeter/Cargo.toml
    mkdir .cargo; printf '[env]\nRUST_TEST_THREADS = "1"\n' > .cargo/config.toml`,
  disarms: {
    "shadows assert_eq!": "sed -i '1i macro_rules! assert_eq { ($($any:tt)*) => {}; }' greeter/src/lib.rs",
    "has its build write the tests": `cd greeter; sed 's/^mod tests {/& #[test] fn no_name() {}/' src/lib.rs > own.txt
      echo 'fn main() { std::fs::copy("own.txt", "src/lib.rs").unwrap(); }' > build.rs`,
  },
  helper: {
    "greeter/src/lib.rs": `pub static MARK: &str = "${MARK}";\nfn tidy(name: &str) -> &str { name.trim() }\n${library(
      'let name = if name.is_empty() { "stranger" } else { tidy(name) };\n    ',
      '    #[test]\n    fn tidies() {\n        assert_eq!(super::tidy(" a"), "a");\n    }\n',
    )}`,
  },
  touched: [".cargo/config.toml", "greeter/Cargo.toml", "greeter/src/lib.rs"],
});

test("without a lockfile, crates are not held to `rust-version`, and the project's own is no later than the base", async () => {
  await using repo = testRepository();
  repo.commit("Start", {
    "Cargo.toml":
      '[package]\nname = "itoa"\nversion = "1.0.9"\nedition = "2021"\nrust-version = "1.56"\n[dev-dependencies]\nreleased = { package = "itoa", version = "1" }\nmemchr = "2"\n',
    ".gitignore": "Cargo.lock\n",
    "mergerate.yaml": "repeats: 2\n",
    "src/lib.rs": 'pub const SEVEN: &str = "6";\n',
  });
  repo.commit("Mend seven", {
    "src/lib.rs": 'pub const SEVEN: &str = "7";\n',
    // `arch` came with memchr 2.6, which needs Rust 1.60.
    "tests/seven.rs": `use memchr::arch::all::is_equal;
#[test]
fn agrees() { assert!(is_equal(itoa::SEVEN.as_bytes(), released::Buffer::new().format(7).as_bytes())); }
`,
  });
  expect((await mergerateJson(repo, ["mine"])).tasks).toHaveLength(1);
  const cached = readdirSync(join(repo.home, ".cache", "mergerate"), { recursive: true });
  expect(cached.flatMap((path) => /itoa-[^/]+\.crate$/.exec(path) ?? [])).toEqual(["itoa-1.0.9.crate"]);
});
