export interface Said {
  stdout: string;
  stderr: string;
}

/** Gathers a command's streams apart, so that no secret is split by the other stream. The sandbox bounds their size. */
export class Output {
  private readonly chunks: Record<keyof Said, Buffer[]> = { stdout: [], stderr: [] };

  readonly add = (chunk: Buffer, stream: keyof Said): void => {
    this.chunks[stream].push(chunk);
  };

  read(): Said {
    const { stdout, stderr } = this.chunks;
    return { stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
  }
}

/** The end of what a failed program said, on one line. Redact it first. */
export function lastWords({ stdout, stderr }: Said): string {
  const words = (stderr.trim() || stdout.trim()).slice(-400).replace(/\s+/g, " ");
  return words ? ` It said: ${JSON.stringify(words)}` : "";
}
