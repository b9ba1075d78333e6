/** What has been opened so far, closed in reverse unless it is handed over. Node 20 has no AsyncDisposableStack. */
export class Cleanup implements AsyncDisposable {
  private readonly resources: (Disposable | AsyncDisposable)[] = [];

  use<Resource extends Disposable | AsyncDisposable>(resource: Resource): Resource {
    this.resources.push(resource);
    return resource;
  }

  /** Leaves the closing to whoever calls the result. */
  handOver(): () => Promise<void> {
    const resources = this.resources.splice(0);
    return () => close(resources);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return close(this.resources);
  }
}

async function close([first, ...rest]: (Disposable | AsyncDisposable)[]): Promise<void> {
  await using _first = first;
  if (rest.length > 0) await close(rest);
}
