/** A trap or a stack overflow stops Rust half-way, so nothing in a module's memory can be trusted afterwards. */

export function isCrash(cause: unknown): cause is Error {
  return cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError;
}

export function wordCrash(cause: Error): Error {
  return new Error(`kubefit ran out of memory or stack, or met a bug of its own (${cause.message})`, { cause });
}
