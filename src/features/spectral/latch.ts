/** Held by a thread while it is inside ONNX Runtime, where stopping it would abort the process. */
export type Latch = Int32Array;

export function createLatch(): Latch {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

/** Blocks until the latch is free. */
export function takeLatch(latch: Latch): void {
  while (Atomics.exchange(latch, 0, 1)) Atomics.wait(latch, 0, 1);
}

export async function withLatch<T>(latch: Latch, work: () => Promise<T>): Promise<T> {
  takeLatch(latch);
  try {
    return await work();
  } finally {
    Atomics.store(latch, 0, 0);
    Atomics.notify(latch, 0);
  }
}
