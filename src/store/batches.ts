/**
 * Has the calls that arrive together, or while a batch is under way, share the next batch. `run` gives
 * one result for each request, in order. If it throws, every call in that batch fails.
 */
export function inBatches<Request, Result>(
  run: (requests: Request[]) => Promise<Result[]>,
): (request: Request) => Promise<Result> {
  let next: { requests: Request[]; results: Promise<Result[]> } | undefined;
  let lastBatch: Promise<unknown> = Promise.resolve();

  return async (request) => {
    if (!next) {
      const requests: Request[] = [];
      const results = lastBatch.then(() => {
        next = undefined;
        return run(requests);
      });
      lastBatch = results.catch(() => {});
      next = { requests, results };
    }
    const index = next.requests.push(request) - 1;
    return (await next.results)[index] as Result;
  };
}
