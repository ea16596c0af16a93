import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { derived } from '../../io/files/derived.ts';
import { makeDocument } from '../documents.ts';
import { type Corpus, type Example, emptyPlan, type Part } from '../types.ts';
import { addSeconds, audioRemedy, type CorpusRequest, describeTask, type Loader } from './loader.ts';
import { fetchSource, filesOf, manifestOf } from './manifest.ts';
import { readVideos, type Video, videoAudio } from './videos.ts';

/** Raised whenever `parseSentences` would give another result. */
const PARSER_VERSION = 1;

interface Sentence {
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

const LABELS: Record<string, Partial<Record<Sentence['component'], number>>> = {
  asd: { O: 0, Premise: 1, Claim: 1 },
  acc: { Premise: 0, Claim: 1 },
  components: { O: 0, Premise: 1, Claim: 2 },
};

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

/** The candidates' sentences, in spoken order within each debate. */
export async function readSentences(): Promise<Sentence[]> {
  const manifest = manifestOf('mm-used');
  const path = await fetchSource(manifest, 'sentences');
  return derived('mm-used', [PARSER_VERSION, manifest.sources.sentences.files], () => parseSentences(path));
}

async function load({ dataset, task, speakerTags }: CorpusRequest): Promise<Corpus> {
  const sentences = await readSentences();
  const videos = await readVideos();
  const remedy = audioRemedy(dataset);
  const examples: Example[] = [];
  const split = emptyPlan('0');
  for (const [debate, spoken] of Map.groupBy(sentences, (sentence) => sentence.debate)) {
    const { path: recording, trim } = videos.get(debate) as Video;
    const document = makeDocument(
      debate,
      spoken.map(({ clip, tag, speech, speaker, start, end }) => ({
        id: `${debate}-${clip}`,
        text: (speakerTags ? tag + speech : speech).trim(),
        speaker,
        spans: end > start ? [{ recording, start: addSeconds(trim, start), end: addSeconds(trim, end), remedy }] : [],
      })),
    );
    for (const [position, utterance] of document.utterances.entries()) {
      const { component, part } = spoken[position];
      const label = LABELS[task][component];
      // Ten sentences have clips of no length. As in the 2024 paper they are not examples, but they remain context.
      if (label === undefined || utterance.spans.length === 0) continue;
      examples.push({ id: utterance.id, utterances: [utterance], label, group: debate });
      split[part].push(utterance.id);
    }
  }
  return { ...describeTask(manifestOf('mm-used'), task), examples, split };
}

export const mmUsed: Loader = {
  load,
  files: () => filesOf(manifestOf('mm-used'), 'sentences', 'videos'),
  ...videoAudio('mm-used', () => load({ dataset: 'mm-used', task: 'asd' })),
};
