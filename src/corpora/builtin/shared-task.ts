import { existsSync } from 'node:fs';
import { InputError, Unavailable } from '../../base/errors.ts';
import { hashFile } from '../../base/hash.ts';
import { range } from '../../base/lists.ts';
import { derived } from '../../io/files/derived.ts';
import { homePath } from '../../io/files/environment.ts';
import { readStart } from '../../io/files/files.ts';
import { readTable, rowError } from '../../io/formats/table.ts';
import { makeDocument } from '../documents.ts';
import { partIn } from '../own/rows.ts';
import { plainNumber } from '../own/spelling.ts';
import {
  type Corpus,
  type Document,
  type Example,
  emptyPlan,
  type Part,
  type Place,
  type Utterance,
} from '../types.ts';
import {
  type AudioSource,
  type CorpusRequest,
  describeTask,
  distinctIds,
  type Loader,
  type Supplied,
} from './loader.ts';
import { manifestOf } from './manifest.ts';

const NAME = 'mm-used-fallacy@2025';
/** Raised whenever `readExport` would give another result. */
const PARSER_VERSION = 1;
const TEST_DEBATES = ['47_2024', '48_2024'];
const CLIP = /(?:^|[/\\])(\d+_\d{4})[/\\](\d+)\.wav$/;
const SUPPLY = `mamkit download --dataset ${NAME} --from`;
const AUDIO_REMEDY = `run \`${SUPPLY} FOLDER\` on the audio_clips folder of your export`;

interface Passage {
  readonly debate: string;
  /** The numbers of its sentences in the debate. Each has a clip. */
  readonly sentences: readonly number[];
  readonly text: string;
  readonly label: number | null;
  readonly part: Part;
}

const exportPath = (task: string): string => homePath('downloads', NAME, `${task}.csv`);
const clipPath = (debate: string, sentence: number): string => homePath('downloads', NAME, debate, `${sentence}.wav`);

async function readExport(path: string): Promise<Passage[]> {
  const required = ['text', 'audio_path_list', 'label'] as const;
  const table = await readTable(path, { names: [...required, 'split'], required });
  const numbers = range(manifestOf(NAME).tasks.afc.classes.length).map(String);
  return table.rows.map((row) => {
    const clips = row.values.audio_path_list.split('|').map((clip) => CLIP.exec(clip.trim()));
    const debate = clips[0]?.[1];
    if (!debate || clips.some((clip) => clip?.[1] !== debate)) {
      throw rowError(table, row, 'audio_path_list must name clips of one debate, such as audio_clips/48_2024/6.wav');
    }
    const isTest = TEST_DEBATES.includes(debate);
    const part = partIn(table, row) ?? (isTest ? 'test' : 'train');
    if ((part === 'test') !== isTest) {
      throw rowError(
        table,
        row,
        `${debate} is in ${part}, but the task tests on exactly ${TEST_DEBATES.join(' and ')}; correct the split`,
      );
    }
    const label = plainNumber(row.values.label);
    if (!numbers.includes(label) && (label || !isTest))
      throw rowError(table, row, `the label "${label}" is not one of ${numbers.join(', ')}`);
    return {
      debate,
      sentences: clips.map((clip) => Number(clip?.[2])),
      text: row.values.text,
      label: label ? Number(label) : null,
      part,
    };
  });
}

async function storedExport(task: string): Promise<Passage[]> {
  const path = exportPath(task);
  if (existsSync(path)) return derived(NAME, [PARSER_VERSION, await hashFile(path)], () => readExport(path));
  throw new Unavailable(
    `${NAME} is published only as a pandas pickle; export its ${task} rows as docs/corpora.md shows, then run \`${SUPPLY} FILE\``,
  );
}

function spoken({ debate, sentences, text }: Passage): Omit<Utterance, 'place'> {
  const spans = sentences.map((sentence) => ({
    recording: clipPath(debate, sentence),
    start: 0,
    end: null,
    remedy: AUDIO_REMEDY,
  }));
  return { id: `${debate}-${sentences.join('+')}`, text, speaker: null, spans };
}

/** Places passages among the sentences of the detection export, the only transcript that an export offers. */
function placer(transcript: readonly Passage[]): (passage: Passage) => Place {
  const debates = new Map<string, { document: Document; numbers: number[] }>();
  for (const [debate, rows] of Map.groupBy(transcript, (row) => row.debate)) {
    const ordered = [...new Map(rows.map((row) => [row.sentences[0], row]))].sort(([a], [b]) => a - b);
    const document = makeDocument(
      debate,
      ordered.map(([, row]) => spoken(row)),
    );
    debates.set(debate, { document, numbers: ordered.map(([number]) => number) });
  }
  return ({ debate, sentences }) => {
    const { document, numbers } = debates.get(debate) ?? { document: makeDocument(debate, []), numbers: [] };
    const countBelow = (bound: number): number => numbers.findLastIndex((number) => number < bound) + 1;
    const position = countBelow(Math.min(...sentences));
    return { document, position, length: countBelow(Math.max(...sentences) + 1) - position };
  };
}

async function load({ task }: CorpusRequest): Promise<Corpus> {
  const manifest = manifestOf(NAME);
  const passages = await storedExport(task);
  const placeOf = existsSync(exportPath('afd')) ? placer(await storedExport('afd')) : null;
  const split = emptyPlan('0');
  const distinct = distinctIds();
  const examples = passages.map((passage): Example => {
    const { id: shared, text, speaker, spans } = spoken(passage);
    const id = distinct(shared);
    split[passage.part].push(id);
    const utterance = { id, text, speaker, spans, place: placeOf?.(passage) ?? null };
    return { id, utterances: [utterance], label: passage.label, group: passage.debate };
  });
  const found = [examples.length - split.test.length, split.test.length];
  const marks = manifest.counts[task].flatMap((count, i) =>
    found[i] === count ? [] : [`export has ${found[i]} of ${count} ${i === 0 ? 'training' : 'test'} rows`],
  );
  return { ...describeTask(manifest, task), ...(!placeOf && { context: 'none' }), marks, examples, split };
}

async function accept({ path, name }: Supplied): Promise<string | null> {
  const clip = CLIP.exec(name);
  if (clip) return clipPath(clip[1], Number(clip[2]));
  if (!/\.[ct]sv$/i.test(name) || !/audio.path.list/i.test((await readStart(path, 4096)).toString())) return null;
  const passages = await readExport(path);
  if (new Set(passages.map(({ part }) => part === 'test')).size < 2) {
    throw new InputError(
      `${name} must hold both the training debates and ${TEST_DEBATES.join(' and ')}; export all rows to one file`,
    );
  }
  return exportPath(passages.some(({ label }) => (label ?? 0) > 1) ? 'afc' : 'afd');
}

export const sharedTask: Loader = {
  load,
  files: () => [],
  async audio(): Promise<AudioSource[]> {
    const passages = await Promise.all(['afc', 'afd'].filter((task) => existsSync(exportPath(task))).map(storedExport));
    const present = passages
      .flat()
      .every(({ debate, sentences }) => sentences.every((one) => existsSync(clipPath(debate, one))));
    const fetch = (): Promise<never> =>
      Promise.reject(new Unavailable(`the clips of ${NAME} cannot be downloaded; ${AUDIO_REMEDY}`));
    return [{ label: 'audio_clips', present, fetch }];
  },
  accept,
  accepts: 'CSV exports with the columns text, audio_path_list and label, and clips such as 48_2024/6.wav',
};
