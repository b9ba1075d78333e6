import { ensureSandbox } from "../setup.mjs";

export default function install({ system }) {
  ensureSandbox();
  system({ "ca-certificates": "test -d /etc/ssl/certs", procps: "command -v pgrep" });
}
