import { basename } from 'node:path';
import { InputError } from '../base/errors.ts';
import { type Json, sha256 } from '../base/hash.ts';
import { bytesOf, hostZeros } from '../base/host-tensor.ts';
import { total } from '../base/lists.ts';
import type { Utterance } from '../corpora/types.ts';
import { discard } from '../engine/runtime/heap.ts';
import { writeAtomically } from '../io/files/files.ts';
import { fingerprint } from '../io/files/fingerprints.ts';
import { type Metadata, Safetensors, safetensorsHeader } from '../io/formats/safetensors.ts';
import {
  type Content,
  type DefinedSource,
  type Definition,
  type Frames,
  type FramesSize,
  identityOf,
} from './cache/extractor.ts';
import { contentKey } from './content.ts';
import { allFinite, naming } from './problems.ts';
import type { Features } from './source.ts';

export function isFeatureFile(name: string): boolean {
  return /\.safetensors$/i.test(name);
}

/** A vector is one frame. Leading dimensions of 1, as left by a batch of one, are ignored. */
function sizeOfTensor(file: Safetensors, id: string): FramesSize {
  const shape = file.entries.get(id)?.shape ?? [];
  const [width = 1, frames = 1, ...batch] = shape.toReversed();
  if (width > 0 && frames > 0 && batch.every((dimension) => dimension === 1)) return { frames, width };
  throw new InputError(`${file.path} gives "${id}" the shape [${shape}]; save [width] or [frames, width], not empty`);
}

/** The common width of the tensors with these ids, all of which must be in the file. */
function checkedWidth(file: Safetensors, ids: readonly string[]): number {
  const absent = [...new Set(ids)].filter((id) => !file.entries.has(id)).map((id) => ({ id }));
  if (absent.length) {
    const [sample] = file.entries.keys();
    const holds = sample === undefined ? 'it is empty' : `its keys look like "${sample}"`;
    throw new InputError(
      `${file.path} lacks ${naming('utterance', absent)}: ${holds}; save one tensor per utterance id`,
    );
  }
  const widths = ids.map((id) => sizeOfTensor(file, id).width);
  const odd = widths.findIndex((width) => width !== widths[0]);
  if (odd < 0) return widths[0] ?? 0;
  throw new InputError(
    `${file.path} has width ${widths[0]} for "${ids[0]}" but ${widths[odd]} for "${ids[odd]}"; ` +
      'save each as [frames, width], with one width',
  );
}

function openFile(path: string, idOf: (utterance: Utterance) => string, utterances: readonly Utterance[]): Features {
  const file = new Safetensors(path);
  let width: number;
  try {
    width = checkedWidth(file, utterances.map(idOf));
  } catch (error) {
    file.close();
    throw error;
  }
  const frames = (utterance: Utterance): number => sizeOfTensor(file, idOf(utterance)).frames;
  const checked = new Set<string>();
  return {
    width,
    frames,
    read(wanted): Frames {
      const joined = hostZeros('float32', [total(wanted.map(frames)), width]);
      let offset = 0;
      for (const utterance of wanted) {
        const [id, own] = [idOf(utterance), joined.data.subarray(offset, offset + frames(utterance) * width)];
        file.readFloats(own, id);
        if (!checked.has(id) && !allFinite(own))
          throw new InputError(`${path} holds NaN or infinity for "${id}"; replace those values`);
        checked.add(id);
        offset += own.length;
      }
      return joined;
    },
    close: () => file.close(),
  };
}

/** Features made elsewhere: a safetensors file with a vector or a sequence for each utterance id. */
export function suppliedSource(path: string, modality: 'text' | 'audio'): DefinedSource {
  const idOf = (utterance: Utterance): string => utterance.borrowedFrom?.[modality] ?? utterance.id;
  const content: Content = {
    reads: 'ids',
    signature: idOf,
    present: (utterances) => [...utterances],
    keys: async (utterances) => utterances.map((utterance) => contentKey(idOf(utterance))),
    identify: async (utterances) => sha256(JSON.stringify(utterances.map(idOf))),
  };
  const version = async (): Promise<Json> => ({ file: await fingerprint(path) });
  const inspect = <T>(utterances: readonly Utterance[], look: (features: Features) => T): T => {
    const features = openFile(path, idOf, utterances);
    try {
      return look(features);
    } finally {
      features.close();
    }
  };
  const definition: Definition = {
    label: async () => basename(path),
    content,
    version,
    downloads: async () => [],
    size: async (utterances) =>
      inspect(utterances, ({ frames, width }) => ({ frames: total(utterances.map(frames)), width })),
  };
  return {
    ...definition,
    ...identityOf(definition),
    pending: async (utterances) => inspect(utterances, () => []),

    // Reading every tensor finds a NaN before training starts.
    prepare: async (utterances) =>
      inspect(utterances, (features) => {
        for (const utterance of utterances) discard([features.read([utterance])]);
      }),
    open: async (utterances) => openFile(path, idOf, utterances),
  };
}

/** Writes features in the form that `suppliedSource` reads, holding one utterance in memory at a time. */
export function writeFeatures(
  path: string,
  features: Features,
  utterances: readonly Utterance[],
  metadata: Metadata,
): Promise<void> {
  const byId = new Map(utterances.map((utterance) => [utterance.id, utterance]));
  function* parts(): Generator<Uint8Array> {
    const shapeOf = (utterance: Utterance): number[] => [features.frames(utterance), features.width];
    yield safetensorsHeader(
      Array.from(byId, ([id, utterance]) => [id, { dtype: 'float32', shape: shapeOf(utterance) }] as const),
      metadata,
    );
    for (const utterance of byId.values()) yield bytesOf(features.read([utterance]));
  }
  return writeAtomically(path, parts());
}
