import type { HostTensor } from '../../base/host-tensor.ts';

/** For a process that trains: glibc keeps what is freed, so that each update's outputs do not land in fresh pages. */
export const HEAP_ENVIRONMENT = { MALLOC_MMAP_THRESHOLD_: `${2 ** 25}`, MALLOC_TRIM_THRESHOLD_: `${2 ** 30}` };

/** Frees tensors that own their buffers, and empties them. The garbage collector would be gigabytes late. */
export function discard(tensors: readonly HostTensor[]): void {
  for (const { data } of tensors) (data.buffer as ArrayBuffer).transfer(0);
}
