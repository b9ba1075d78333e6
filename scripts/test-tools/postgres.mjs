export default function install({ system }) {
  system({ postgresql: "ls /usr/lib/postgresql/*/bin/postgres" });
}
