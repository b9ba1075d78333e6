// needs: sandbox, python

import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { runIn, testSandbox } from "../support/sandbox.js";

/** A user's HOME with tools in it. A text that starts with `#!` is a program, and one that starts with `->` a link. */
async function homeWith(files, bins, options = () => ({})) {
  const top = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    const path = join(top.path, name);
    const text = content.replaceAll("~", top.path);
    mkdirSync(dirname(path), { recursive: true });
    if (text.startsWith("->")) symlinkSync(text.slice(2), path);
    else writeFiles(top.path, { [name]: text });
    if (text.startsWith("#!")) chmodSync(path, 0o755);
  }
  const PATH = [...bins.map((bin) => join(top.path, bin)), process.env.PATH].join(":");
  const rig = await testSandbox({ env: { PATH }, hidden: [top.path], ...options(top.path) });
  return {
    path: top.path,
    rig,
    /** What the command prints, and which of the files can be read. */
    async use(tools, command) {
      await using box = await rig.open({ tools });
      const list = 'for file; do if grep -qs "" "$0/$file"; then echo "$file"; fi; done';
      const { stdout, stderr } = await runIn(box, command);
      const seen = await runIn(box, ["sh", "-c", list, top.path, ...Object.keys(files)]);
      return { said: stdout + stderr, seen: seen.stdout.split("\n").filter(Boolean) };
    },
    async [Symbol.asyncDispose]() {
      await rig[Symbol.asyncDispose]();
      await top[Symbol.asyncDispose]();
    },
  };
}

const npmTool = (folder) => ({
  [`${folder}/.bin/agent`]: "->../@maker/agent/cli.js",
  [`${folder}/@maker/agent/cli.js`]: '#!/usr/bin/env node\nconsole.log(require("agent-linux"))',
  [`${folder}/@maker/agent/package.json`]: JSON.stringify({
    dependencies: { project: "1" },
    optionalDependencies: { "agent-linux": "1", "agent-darwin": "1" },
  }),
  [`${folder}/agent-linux/index.js`]: 'module.exports = "ran"',
  [`${folder}/neighbour/index.js`]: "the fix",
});

describe.runIf(process.platform === "linux")("lending the host's tools", () => {
  test("an npm tool comes with its platform package, and without its neighbours or ~/.npmrc", async () => {
    await using home = await homeWith({ ...npmTool("node_modules"), ".npmrc": "token" }, [
      "node_modules/.bin",
    ]);
    expect(await home.use(["agent"], "agent")).toEqual({
      said: "ran\n",
      seen: ["@maker/agent/cli.js", "@maker/agent/package.json", "agent-linux/index.js"].map(
        (file) => `node_modules/${file}`,
      ),
    });
    expect((await home.use([], "true")).seen).toEqual([]);
  });

  test("the repository's own code is not lent, through a linked package or its virtualenv", async () => {
    const files = {
      ...npmTool("repo/node_modules"),
      "repo/node_modules/project": "->../src",
      "repo/src/index.js": "the fix",
      "repo/.venv/pyvenv.cfg": "home = /usr/bin",
      "repo/.venv/bin/tester": "#!/bin/sh\necho from the repository",
      "bin/tester": "#!/bin/sh\necho from elsewhere",
    };
    await using home = await homeWith(files, ["repo/node_modules/.bin", "repo/.venv/bin", "bin"], (top) => ({
      root: join(top, "repo"),
    }));
    const { said, seen } = await home.use(["agent", "tester"], "agent; tester");
    expect(said).toBe("ran\nfrom elsewhere\n");
    expect(seen.filter((file) => /src|venv/.test(file))).toEqual([]);
  });

  test("rustup's proxies lead to the toolchain, and the credentials beside them stay out", async () => {
    const toolchain = {
      ".rustup/toolchains/stable/bin/cargo": "#!/bin/sh\nexec rustc",
      ".rustup/toolchains/stable/bin/rustc": "#!/bin/sh\necho compiled",
      ".rustup/toolchains/stable/lib/rustlib/components": "rustc",
    };
    const proxies = {
      ".cargo/bin/rustup": '#!/bin/sh\necho "$RUSTUP_HOME/toolchains/stable/bin/$2"',
      ".cargo/bin/cargo": "->rustup",
      ".cargo/credentials.toml": "token",
    };
    await using home = await homeWith({ ...toolchain, ...proxies }, [".cargo/bin"]);
    expect(await home.use(["cargo"], "cargo")).toEqual({ said: "compiled\n", seen: Object.keys(toolchain) });
  });

  test("a pyenv shim leads to one Python, with pip and none of its other packages", async () => {
    const python = ".pyenv/versions/3.12.1";
    const lent = {
      [`${python}/bin/python3.12`]: "#!/bin/sh\necho 3.12",
      [`${python}/lib/python3.12/os.py`]: "os",
      [`${python}/lib/python3.12/site-packages/pip/__init__.py`]: "pip",
    };
    const rest = {
      [`${python}/lib/python3.12/site-packages/project/__init__.py`]: "the fix",
      ".pyenv/shims/python3.12": "#!/bin/sh\nexit 1",
      ".pyenv/bin/pyenv": "#!/bin/sh\nexit 127",
    };
    await using home = await homeWith({ ...lent, ...rest }, [".pyenv/shims"]);
    expect(await home.use(["python3.12"], "python3.12")).toEqual({ said: "3.12\n", seen: Object.keys(lent) });
  });

  test("a script of a real virtualenv runs with its packages", async () => {
    const script = `#!/bin/sh\n'''exec' "~/venv/bin/python" "$0" "$@"\n' '''\nimport helper`;
    await using home = await homeWith({ "venv/bin/agent": script, "bin/agent": "->~/venv/bin/agent" }, [
      "bin",
    ]);
    execFileSync("python3", ["-m", "venv", "--without-pip", join(home.path, "venv")]);
    const packages = execFileSync(join(home.path, "venv/bin/python"), [
      "-c",
      "import site; print(site.getsitepackages()[0], end='')",
    ]);
    writeFiles(packages.toString(), { "helper.py": "print('imported')" });
    expect((await home.use(["agent"], "agent")).said).toBe("imported\n");
  });

  test("a hidden folder stays hidden inside a lent one", async () => {
    const files = {
      "go/bin/go": "#!/bin/sh\necho go",
      "go/pkg/tool/vet": "vet",
      "go/src/app/fix.go": "the fix",
    };
    await using home = await homeWith(files, ["go/bin"], (top) => ({
      hidden: [top, join(top, "go/src/app")],
    }));
    expect(await home.use(["go"], "go")).toEqual({ said: "go\n", seen: ["go/bin/go", "go/pkg/tool/vet"] });
  });

  test("of /etc and the global npm packages, only what programs need is there", async () => {
    await using rig = await testSandbox();
    await using box = await rig.open();
    const { stdout } = await runIn(
      box,
      "ls /etc /etc/ssl /usr/etc /usr/lib/node_modules /usr/local/lib/node_modules; id -u",
    );
    const names = stdout.trim().split("\n");
    expect(names).toEqual(expect.arrayContaining(["passwd", "hosts", "certs", "1000"]));
    expect(names.filter((name) => /shadow|npmrc|pip.conf|^ssh$|^private$|environment/.test(name))).toEqual(
      [],
    );
  });

  test("a link planted on the way to a tool that lies under /tmp fails the next command", async (context) => {
    await using home = await homeWith({ "bin/agent": "#!/bin/sh\necho ran" }, ["bin"]);
    context.skip(!home.path.startsWith("/tmp/"), "temporary folders are elsewhere");
    await using box = await home.rig.open({ tools: ["agent"] });
    await runIn(box, ["sh", "-c", 'mv "$0" /tmp/moved && ln -s moved "$0"', home.path]);
    expect(await runIn(box, "agent")).toMatchObject({ code: 126, stdout: "" });
  });
});
