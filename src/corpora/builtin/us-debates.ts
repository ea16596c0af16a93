import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { derived } from '../../store/derived.ts';
import { homePath } from '../../store/environment.ts';
import type { Part } from '../types.ts';
import { fetchSource, manifestOf } from './manifest.ts';

export interface Video {
  readonly id: string;
  readonly path: string;
  /** The seconds that the authors cut from its start. Published times count from there. */
  readonly trim: number;
}

export interface Sentence {
  readonly debate: string;
  readonly clip: string;
  readonly part: Part;
  readonly component: 'Claim' | 'Premise' | 'O';
  /** Such as "KENNEDY:", on the first sentence of a turn. */
  readonly tag: string;
  readonly speech: string;
  readonly speaker: string;
  readonly start: number;
  readonly end: number;
}

/** Rounds away the error of adding times that lie on a millisecond grid. */
export function addSeconds(a: number, b: number): number {
  return Math.round((a + b) * 1000) / 1000;
}

/** The video of each US presidential debate. MM-USED and MM-USED-fallacy share them. */
export async function readVideos(): Promise<Map<string, Video>> {
  const path = await fetchSource(manifestOf('mm-used'), 'videos');
  const rows: Record<string, string>[] = parse(await readFile(path), { columns: true, delimiter: ';', trim: true });
  return new Map(
    rows.map((row) => {
      const id = new URL(row.link).searchParams.get('v') as string;
      const trim = Number(row.startMin) * 60 + Number(row.startSec);
      return [row.id, { id, path: homePath('downloads', 'www.youtube.com', id), trim }];
    }),
  );
}

async function parseSentences(path: string): Promise<Sentence[]> {
  const rows: Record<string, string>[] = parse(await readFile(path), { columns: true });
  return rows.map((row) => ({
    debate: row.Document,
    clip: row.idClip.replace('clip_', ''),
    part: row.Set.toLowerCase() as Part,
    component: row.Component as Sentence['component'],
    tag: row.Text.slice(0, row.Text.length - row.Speech.length),
    speech: row.Speech,
    // `Speaker` merges the two Bushes.
    speaker: row.Name.trim(),
    start: Number(row.NewBegin),
    end: Number(row.NewEnd),
  }));
}

const sentencesByPath = new Map<string, Promise<Sentence[]>>();

/** The candidates' sentences, in spoken order within each debate. */
export async function readSentences(): Promise<Sentence[]> {
  const manifest = manifestOf('mm-used');
  const path = await fetchSource(manifest, 'sentences');
  const key = [manifest.sources.sentences.files, parseSentences.toString()];
  const sentences = sentencesByPath.get(path) ?? derived('mm-used', key, () => parseSentences(path));
  sentencesByPath.set(path, sentences);
  return sentences;
}
