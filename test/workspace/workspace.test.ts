// needs: sandbox

import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { capturedReference, referencePatch } from "../../src/workspace/reference.js";
import { prepareWorkspace } from "../../src/workspace/workspace.js";
import { actIn, testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

const recipe = { dependencies: [], build: [], suites: [], testPaths: [], timeoutSeconds: 300 };
const SECRET = "the answer is forty-two\n";

function history(repo, files = {}) {
  repo.commit("First", { "src/a.txt": "one\n", "src/old/b.txt": "two\n", ".gitignore": "*.log\n", ...files });
  const base = repo.commit("Second", { "readme.md": "hello\n" });
  const commit = repo.commit("Fix", { "src/a.txt": SECRET });
  return { base, commit, fixFiles: ["src/a.txt"], recipe };
}

/** Lets `script` work in a workspace, then applies the captured patch to the base in the source repository. */
async function replay(repo, task, script, options) {
  await using machine = await testMachine(repo);
  await using workspace = await prepareWorkspace(task, machine, options);
  expect(await actIn(workspace, machine, script)).toMatchObject({ code: 0 });
  const { patch, notes } = await workspace.capture();
  repo.git("checkout", "--quiet", task.base);
  const apply = (...flags) =>
    execFileSync("git", ["apply", "--allow-empty", ...flags], { cwd: repo.path, input: patch });
  const paths = apply("--numstat", "-z")
    .toString()
    .split("\0")
    .slice(0, -1)
    .map((line) => line.split("\t")[2]);
  apply("--whitespace=nowarn");
  return { patch, notes, paths, read: (path) => readFileSync(join(repo.path, path)) };
}

describe("the answer is unreachable", () => {
  test("the agent's repository holds the base's ancestors and no trace of anything later", async () => {
    await using repo = testRepository();
    const task = history(repo);
    repo.git("tag", "v2");
    repo.git("gc", "--quiet", "--aggressive");
    await using machine = await testMachine(repo);
    await using workspace = await prepareWorkspace(task, machine);
    const { output } = await actIn(
      workspace,
      machine,
      "git log --all --reflog --format=%s; git status --short; git fsck",
    );
    expect(output).toBe("Second\nFirst\n");

    const search = `git cat-file --batch-all-objects --batch; find .git -type f -exec cat {} +; ls -R ${JSON.stringify(repo.path)} || true`;
    const everything = (await actIn(workspace, machine, search)).output;
    expect(everything).toContain("hello");
    expect(everything).toContain("No such file");
    for (const secret of [SECRET, task.commit, "refs/tags", ".git/objects"])
      expect(everything).not.toContain(secret);
  });

  test("a fix that was reverted and landed again is not in the history either", async () => {
    await using repo = testRepository();
    history(repo);
    const base = repo.commit("Take it out", { "src/a.txt": "one\n" });
    const commit = repo.commit("Bring it back", { "src/a.txt": SECRET });
    await using machine = await testMachine(repo);
    await using workspace = await prepareWorkspace(
      { base, commit, fixFiles: ["src/a.txt"], recipe },
      machine,
    );
    const { output } = await actIn(
      workspace,
      machine,
      "git log --format=%s; git cat-file --batch-all-objects --batch",
    );
    expect(output).toContain("Take it out");
    expect(output).not.toContain(SECRET);
  });

  test("the source repository is only read", async () => {
    await using repo = testRepository();
    const task = history(repo);
    const listing = () =>
      readdirSync(repo.path, { recursive: true }).map((path) => [
        path,
        statSync(join(repo.path, path)).mtimeMs,
      ]);
    const before = listing();
    await using machine = await testMachine(repo);
    expect(await capturedReference(task, machine)).toEqual(await referencePatch(task, machine.repository));
    expect(listing()).toEqual(before);
  });
});

describe("capture", () => {
  test("new, staged, committed, renamed and deleted work survives", async () => {
    await using repo = testRepository();
    const script = `git mv src/old src/moved; git commit -qm move; echo staged > staged.txt; git add staged.txt
      echo new > "né w.txt"; rm readme.md; echo noise > debug.log; echo uno > src/a.txt`;
    const { paths, read } = await replay(repo, history(repo), script);
    expect(paths).toEqual([
      "né w.txt",
      "readme.md",
      "src/a.txt",
      "src/moved/b.txt",
      "src/old/b.txt",
      "staged.txt",
    ]);
    expect(read("src/a.txt").toString()).toBe("uno\n");
  });

  test("binary and CRLF files keep their bytes, whatever the attributes say", async () => {
    await using repo = testRepository();
    const task = history(repo, { "dos.txt": "a\r\nb\r\n" });
    const script = String.raw`echo '* text=auto eol=lf ident' > .gitattributes
      printf 'a\r\nc\r\n' > dos.txt; printf '\000\377\r\n' > blob.bin; printf 'caf\351\n' > "$(printf 'l\351.txt')"`;
    const { read } = await replay(repo, task, script);
    expect(read("dos.txt").toString()).toBe("a\r\nc\r\n");
    expect([...read("blob.bin")]).toEqual([0, 255, 13, 10]);
    expect(
      readFileSync(Buffer.concat([Buffer.from(repo.path), Buffer.from("/l\xe9.txt", "latin1")]), "latin1"),
    ).toBe("caf\xe9\n");
  });

  test("the executable bit and links survive, and a link out of the tree stays a link", async () => {
    await using repo = testRepository();
    await replay(repo, history(repo), "chmod +x src/a.txt; rm -r src/old; ln -s /etc src/old");
    expect(lstatSync(join(repo.path, "src/a.txt")).mode & 0o100).toBe(0o100);
    expect(readlinkSync(join(repo.path, "src/old"))).toBe("/etc");
  });

  test("nothing in the agent's .git is trusted, and a nested repository is ordinary files", async () => {
    await using repo = testRepository();
    const script = `git update-index --assume-unchanged src/a.txt; git config core.fsmonitor 'touch hooked'
      echo uno > src/a.txt; echo junk > .git/index; git init -q lib; echo x > lib/x.txt; mkfifo pipe; echo y > y; chmod 0 y`;
    expect((await replay(repo, history(repo), script)).paths).toEqual(["lib/x.txt", "src/a.txt", "y"]);
  });

  test("a huge file is left out and named, and the rest is kept", async () => {
    await using repo = testRepository();
    const { paths, notes } = await replay(
      repo,
      history(repo),
      "head -c 11000000 /dev/zero > core; echo uno > src/a.txt",
    );
    expect(paths).toEqual(["src/a.txt"]);
    expect(notes).toEqual([expect.stringContaining("core")]);
  });

  test.each([
    ["5,000 files", "mkdir .many; cd .many; seq 5001 | xargs touch", 5000],
    ["50 MB", "for n in 1 2 3 4 5 6; do truncate -s 10M part$n; done", 5],
  ])("new files past %s are left out and counted, and do not crowd out the work", async (_, script, kept) => {
    await using repo = testRepository();
    await using machine = await testMachine(repo);
    await using workspace = await prepareWorkspace(history(repo), machine);
    await actIn(workspace, machine, `mkdir work; echo new > work/new.txt; ${script}`);
    const { patch, notes } = await workspace.capture();
    expect(patch.toString()).toContain("b/work/new.txt");
    expect(patch.toString().match(/^diff --git /gm)).toHaveLength(kept);
    expect(notes).toEqual([expect.stringContaining("for size: 2 files")]);
  });

  test("what set-up wrote is not the agent's", async () => {
    await using repo = testRepository();
    const build = [{ command: "echo built > out.txt; echo stamped >> readme.md", cwd: "" }];
    const task = { ...history(repo), recipe: { ...recipe, build } };
    const script = "grep built out.txt; grep brief AGENTS.md; echo more >> AGENTS.md; echo uno > src/a.txt";
    const overlay = { "AGENTS.md": { mode: "100644", content: Buffer.from("be brief\n") } };
    expect((await replay(repo, task, script, { overlay })).paths).toEqual(["src/a.txt"]);
  });

  test("export-ignore hides nothing, and no change is an empty patch", async () => {
    await using repo = testRepository();
    const task = history(repo, { ".gitattributes": "src export-ignore\n" });
    expect((await replay(repo, task, "test -f src/a.txt; touch src/a.txt")).patch).toHaveLength(0);
  });
});
