import { connect } from "node:net";
import { deserialize, serialize } from "bson";
import type { Instance, Server } from "./server.js";

/** The wire protocol's OP_MSG: a header of four integers, flags, and one section that holds a document. */
const [OP_MSG, OP_CODE_AT, DOCUMENT_AT] = [2013, 12, 21];

export const mongodb: Server = {
  title: "MongoDB",
  port: 27017,
  programs: ["mongod"],
  folders: [],
  clients: ["mongosh", "mongo"],
  packages: { conda: "mongodb", brew: "mongodb/brew/mongodb-community" },
  sign: /mongod/,

  async create(instance, runner) {
    const { user, password, database = "admin" } = instance;
    await runner.whileUp([], async () => {
      if (!user || !password) return;
      // An address names either of these as the place of its user.
      for (const $db of new Set(["admin", database]))
        await send(instance, {
          createUser: user,
          pwd: password,
          roles: [{ role: "root", db: "admin" }],
          $db,
        });
    });
  },

  options: ({ data, address, port }) => [
    `--dbpath=${data}`,
    `--bind_ip=${address}`,
    `--port=${port}`,
    "--nounixsocket",
    "--wiredTigerCacheSizeGB=0.25",
    // Its journal would take 300 MB, in each copy.
    "--wiredTigerEngineConfigString=log=(file_max=2MB,prealloc=false)",
    "--setParameter=diagnosticDataCollectionEnabled=false",
  ],
  ready: /waiting for connections/i,
  stopSignal: "SIGTERM",

  container: ({ port, user, password }) => ({
    image: "mongo:7",
    data: "/data/db",
    env: {
      ...(user && password && { MONGO_INITDB_ROOT_USERNAME: user, MONGO_INITDB_ROOT_PASSWORD: password }),
    },
    options: [`--port=${port}`],
  }),
};

/** MongoDB's shell is a package of its own, which few machines have. */
async function send({ address, port }: Instance, command: object): Promise<void> {
  const message = Buffer.concat([Buffer.alloc(DOCUMENT_AT), serialize(command)]);
  message.writeInt32LE(message.length);
  message.writeInt32LE(OP_MSG, OP_CODE_AT);
  const socket = connect(port, address);
  socket.write(message);
  let reply = Buffer.alloc(0);
  for await (const chunk of socket) {
    reply = Buffer.concat([reply, chunk]);
    if (reply.length >= DOCUMENT_AT && reply.length >= reply.readInt32LE()) break;
  }
  const { ok, errmsg } = deserialize(reply.subarray(DOCUMENT_AT));
  if (!ok) throw new Error(errmsg);
}
