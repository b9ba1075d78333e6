import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/** Shell scripts are made executable. */
export async function writeFiles(folder: string, files: Record<string, string | Buffer>): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
  }
}
