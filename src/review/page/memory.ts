/** A value that outlives a reload, and that tabs share. Where the browser refuses storage, it lasts as long as the page. */
export class Memory<Value> {
  /** Whether the browser holds the value as it stands. */
  isKept = true;
  readonly key: string;

  constructor(
    name: string,
    private held: Value,
  ) {
    this.key = `mergerate/${name}`;
    // A browser may let a page read, and refuse only a write.
    this.set({});
  }

  /** Read afresh each time, since another tab may have written. */
  get value(): Value {
    try {
      if (this.isKept) this.held = JSON.parse(localStorage.getItem(this.key) ?? "null") ?? this.held;
    } catch {
      this.isKept = false;
    }
    return this.held;
  }

  set(change: Partial<Value>): void {
    this.held = { ...this.value, ...change };
    try {
      if (this.isKept) localStorage.setItem(this.key, JSON.stringify(this.held));
    } catch {
      this.isKept = false;
    }
  }
}
