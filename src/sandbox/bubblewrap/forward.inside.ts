// Leads a port of the sandbox's loopback to the gateway's socket. Closing standard output says that it listens.
import { closeSync, openSync, writeSync } from "node:fs";
import { connect, createServer } from "node:net";
import { joinStreams } from "../join-streams.js";

const [socket = "", port = ""] = process.argv.slice(2);

// Agents stop their own servers by the name `node`.
process.title = "gateway";

createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
  joinStreams(client, connect({ path: socket, allowHalfOpen: true }));
}).listen(Number(port), "127.0.0.1", () => {
  writeSync(1, "listening");
  closeSync(1);
  // A connection must not be given the number of standard output.
  openSync("/dev/null", "w");
});
