export default function install({ system }) {
  system({
    "cargo-web": "command -v cargo",
    gcc: "command -v cc",
    "libc6-dev": "test -f /usr/include/stdio.h",
  });
}
