import { execa } from "execa";

/** Deletes a tree that a sandbox may have filled: links are not followed, and read-only folders do not stop it. */
export async function removeTree(path: string): Promise<void> {
  if (!(await execa("rm", ["-rf", "--", path], { reject: false })).failed) return;
  await execa("chmod", ["-R", "u+rwX", path], { reject: false });
  await execa("rm", ["-rf", "--", path]);
}
