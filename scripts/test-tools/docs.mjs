export default function install({ conda, system }) {
  system({ sqlite3: "command -v sqlite3" });
  conda("actionlint", ["actionlint=1.7.12"]);
}
