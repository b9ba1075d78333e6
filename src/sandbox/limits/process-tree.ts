import { execa } from "execa";
import type { Limits } from "../../domain/limits.js";
import { killProcess } from "../kill.js";

interface Member {
  /** Tells it from a later process with the same id. */
  started: string;
  kilobytes: number;
}

const COLUMNS = ["pid", "ppid", "pgid", "rss", "lstart"].flatMap((name) => ["-o", `${name}=`]);

/** A child of ours and its descendants, for a sandbox that has no process namespace to hold them. */
export class ProcessTree {
  private members = new Map<number, Member>();

  constructor(private readonly founder: number | undefined) {}

  async excess(limits: Limits): Promise<"memory" | "processes" | undefined> {
    await this.refresh();
    if (this.members.size > limits.processes) return "processes";
    const kilobytes = [...this.members.values()].reduce((sum, member) => sum + member.kilobytes, 0);
    return kilobytes > limits.memoryMb * 1024 ? "memory" : undefined;
  }

  async end(): Promise<void> {
    await this.refresh();
    for (const pid of this.members.keys()) killProcess(pid);
  }

  /** A member stays one when its parent ends. */
  private async refresh(): Promise<void> {
    const { stdout } = await execa("ps", ["-A", ...COLUMNS]);
    const table = stdout.split("\n").map((line) => {
      const fields = line.trim().split(/\s+/);
      const [pid = 0, parent = 0, group = 0, kilobytes = 0] = fields.map(Number);
      return { pid, parent, group, kilobytes, started: fields.slice(4).join(" ") };
    });
    const members = new Map<number, Member>();
    for (let known = -1; known < members.size; ) {
      known = members.size;
      for (const { pid, parent, group, ...member } of table) {
        const isFounder = pid === this.founder && parent === process.pid;
        const wasMember = this.members.get(pid)?.started === member.started;
        if (isFounder || wasMember || members.has(parent) || members.has(group)) members.set(pid, member);
      }
    }
    this.members = members;
  }
}
