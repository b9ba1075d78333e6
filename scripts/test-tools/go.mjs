export default function install({ system }) {
  system({ "golang-go": "command -v go", gcc: "command -v cc", "libc6-dev": "test -f /usr/include/stdio.h" });
}
