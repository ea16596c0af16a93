import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { bytesOf, type DType, type HostTensor, type HostTensors, hostZeros, sizeOf } from '../../base/host-tensor.ts';
import { writeAtomically } from '../files/files.ts';

const FORMAT_NAMES: Record<DType, string> = {
  float32: 'F32',
  float64: 'F64',
  int8: 'I8',
  uint8: 'U8',
  int32: 'I32',
  int64: 'I64',
  bool: 'BOOL',
};
const DTYPES = new Map(Object.entries(FORMAT_NAMES).map(([dtype, name]) => [name, dtype as DType]));
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

/** Where a tensor lies in its file. */
export interface StoredTensor {
  /** The format's name for the type, such as `F32` or `BF16`. */
  readonly type: string;
  readonly shape: readonly number[];
  /** From the start of the file. */
  readonly offset: number;
  readonly bytes: number;
}

export type Metadata = Record<string, string>;

/** The header for tensors that will follow in this order. */
export function safetensorsHeader(
  tensors: Iterable<readonly [string, Pick<HostTensor, 'dtype' | 'shape'>]>,
  metadata: Metadata = {},
): Uint8Array {
  let end = 0;
  const entries = Array.from(tensors, ([name, { dtype, shape }]) => {
    const begin = end;
    end += sizeOf(shape) * hostZeros(dtype, []).data.BYTES_PER_ELEMENT;
    return [name, { dtype: FORMAT_NAMES[dtype], shape, data_offsets: [begin, end] }];
  });
  const json = JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) });
  const header = Buffer.alloc(8 + Math.ceil(Buffer.byteLength(json) / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - 8));
  header.write(json, 8);
  return header;
}

export function writeSafetensors(path: string, tensors: HostTensors, metadata?: Metadata): Promise<void> {
  const header = safetensorsHeader(Object.entries(tensors), metadata);
  return writeAtomically(path, [header, ...Object.values(tensors).map(bytesOf)]);
}

function halfToFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const special = fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  const magnitude = exponent === 31 ? special : exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -magnitude : magnitude;
}

let halfTable: Float32Array | undefined;

function widen(type: string, halves: Uint16Array): Float32Array {
  const floats = new Float32Array(halves.length);
  const words = new Uint32Array(floats.buffer);
  halfTable ??= Float32Array.from({ length: 1 << 16 }, (_, bits) => halfToFloat(bits));
  if (type === 'BF16') for (let i = 0; i < halves.length; i++) words[i] = halves[i] << 16;
  else for (let i = 0; i < halves.length; i++) floats[i] = halfTable[halves[i]];
  return floats;
}

/** A file whose tensors are read on demand. A read after `close` opens it again. */
export class Safetensors {
  readonly entries = new Map<string, StoredTensor>();
  readonly metadata: Metadata;
  readonly bytes: number;
  #descriptor?: number;

  constructor(readonly path: string) {
    this.bytes = statSync(path).size;
    try {
      this.metadata = this.#readHeader();
    } catch (error) {
      this.close();
      throw (error as NodeJS.ErrnoException).syscall ? error : this.#damaged();
    }
  }

  #damaged(): InputError {
    return new InputError(`${this.path} is not a whole safetensors file; write or download it again`);
  }

  #readHeader(): Metadata {
    const length = Number(this.readBytes(Buffer.alloc(8), 0).readBigUInt64LE());
    if (length > MAX_HEADER_BYTES) throw this.#damaged();
    const { __metadata__ = {}, ...tensors } = JSON.parse(this.readBytes(Buffer.alloc(length), 8).toString());
    for (const name of Object.keys(tensors)) {
      const { dtype, shape, data_offsets: offsets } = tensors[name];
      const entry = { type: dtype, shape, offset: 8 + length + offsets[0], bytes: offsets[1] - offsets[0] };
      const bits = Number(/\d+/.exec(dtype) ?? 8);
      if (entry.offset + entry.bytes > this.bytes || entry.bytes * 8 !== sizeOf(shape) * bits) throw this.#damaged();
      this.entries.set(name, entry);
    }
    return __metadata__;
  }

  /** Fills `target` from that position in the file. */
  readBytes<T extends Uint8Array>(target: T, position: number): T {
    this.#descriptor ??= openSync(this.path, 'r');
    for (let done = 0; done < target.length;) {
      const count = readSync(this.#descriptor, target, done, Math.min(target.length - done, 1 << 30), position + done);
      if (count === 0) throw this.#damaged();
      done += count;
    }
    return target;
  }

  entry(name: string): StoredTensor {
    const entry = this.entries.get(name);
    if (!entry) throw new InputError(`${this.path} has no tensor "${name}"`);
    return entry;
  }

  /** Half-precision tensors come back as float32. */
  read(name: string): HostTensor {
    const entry = this.entry(name);
    if (entry.type === 'F16' || entry.type === 'BF16') {
      const halves = new Uint16Array(this.readBytes(new Uint8Array(entry.bytes), entry.offset).buffer);
      return { dtype: 'float32', shape: entry.shape, data: widen(entry.type, halves) };
    }
    const dtype = DTYPES.get(entry.type);
    if (!dtype) throw new InputError(`${this.path} stores "${name}" as ${entry.type}; save it as float32`);
    const tensor = hostZeros(dtype, entry.shape);
    this.readBytes(bytesOf(tensor), entry.offset);
    return tensor;
  }

  /** Fills `target` with a tensor of any type. One of float32 is not copied on the way. */
  readFloats(target: Float32Array, name: string): void {
    const { type, offset, bytes } = this.entry(name);
    if (type === 'F32') return void this.readBytes(new Uint8Array(target.buffer, target.byteOffset, bytes), offset);
    const { data } = this.read(name);
    target.set(data instanceof BigInt64Array ? Array.from(data, Number) : data);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}

export function readSafetensors(path: string): { tensors: HostTensors; metadata: Metadata } {
  const file = new Safetensors(path);
  try {
    const tensors = Object.fromEntries(Array.from(file.entries.keys(), (name) => [name, file.read(name)]));
    return { tensors, metadata: file.metadata };
  } finally {
    file.close();
  }
}
