export default function install({ npm }) {
  npm("javascript-runners", [
    "vitest@3.2.4",
    "vite@6.3.5",
    "jest@29.7.0",
    "mocha@10.8.2",
    "ava@6.2.0",
    "tap@18.8.0",
  ]);
  npm("tape", ["tape@5.9.0"]);
  npm("javascript-managers", ["pnpm@9.15.9", "yarn@1.22.22", "bun@1.2.21"]);
  npm("yarn-berry", ["@yarnpkg/cli-dist@4.9.2"]);
}
