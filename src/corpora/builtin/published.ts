import { isDownloaded } from '../../store/download.ts';
import { isPublished, type PublishedDataset } from '../catalogue.ts';
import type { BenchmarkRequest, Corpus } from '../types.ts';
import type { CorpusRequest } from './loader.ts';
import { filesOf, manifestOf } from './manifest.ts';
import { loadMmUsed } from './mm-used.ts';

export const PUBLISHED: Record<PublishedDataset, { load(request: CorpusRequest): Promise<Corpus> }> = {
  'mm-used': { load: loadMmUsed },
};

export interface PendingDownload {
  readonly action: 'download';
  readonly what: string;
  readonly bytes: number | null;
}

/** What `loadBenchmark` would have to fetch. */
export async function pendingDownloads({ dataset }: BenchmarkRequest): Promise<PendingDownload[]> {
  if (!isPublished(dataset)) return [];
  const manifest = manifestOf(dataset);
  return Object.keys(manifest.sources)
    .flatMap((source) => filesOf(manifest, source))
    .filter((file) => !isDownloaded(file))
    .map((file) => ({ action: 'download', what: file.name, bytes: file.bytes ?? null }));
}
