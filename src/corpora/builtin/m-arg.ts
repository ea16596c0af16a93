import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { hashFile } from '../../base/hash.ts';
import { derived } from '../../io/files/derived.ts';
import { homePath } from '../../io/files/environment.ts';
import { readStart } from '../../io/files/files.ts';
import { parseDecimal } from '../../io/formats/cells.ts';
import { readTable, rowError } from '../../io/formats/table.ts';
import { download, downloadPath, isDownloaded } from '../../io/net/download.ts';
import { makeDocument } from '../documents.ts';
import { readFoldsFile } from '../folds-file.ts';
import type { Corpus, Example, Utterance } from '../types.ts';
import {
  addSeconds,
  audioRemedy,
  type CorpusRequest,
  countsAgree,
  describeTask,
  distinctIds,
  type Loader,
  lettersOf,
  requireCounts,
  type Supplied,
} from './loader.ts';
import { fetchFiles, fetchSource, filesOf, manifestOf, type SourceFile } from './manifest.ts';

const NAME = 'm-arg';
/** Raised whenever `readPairs` or `parseTranscripts` would give another result. */
const PARSER_VERSION = 1;
const LEAST_CONFIDENCE = 0.85;
const MARGIN_SECONDS = 2;

interface Pair {
  readonly id: string;
  readonly label: number;
  readonly confidence: number;
  readonly sentences: readonly { readonly id: string; readonly text: string }[];
}

const standInPath = (): string => homePath('downloads', NAME, 'stand-in.csv');
const recordings = (): SourceFile[] => filesOf(manifestOf(NAME), 'recordings');

function usesStandIn(): boolean {
  return existsSync(standInPath()) && !isDownloaded(filesOf(manifestOf(NAME), 'labels')[0]);
}

/** Pair `nDDXXXXb07pZZWW` joins the sentences of part DD, near row XXXX, whose rows end in ZZ and WW. */
export function sentenceIds(pairId: string): string[] | null {
  const [, part, centre, ...endings] = /^n(\d\d)(\d{4})b\d\dp(\d\d)(\d\d)$/.exec(pairId) ?? [];
  if (!part) return null;
  return endings.map((ending) => {
    const row = Number(ending) + 100 * Math.round((Number(centre) - Number(ending)) / 100);
    return `n${part}${String(row).padStart(4, '0')}`;
  });
}

async function readPairs(path: string): Promise<Pair[]> {
  // The column `confidence` is another quantity: what the annotators thought of themselves.
  const names = ['pair_id', 'relation', 'relation:confidence', 'sentence_1', 'sentence_2'] as const;
  const table = await readTable(path, { names, required: names });
  const { classes } = manifestOf(NAME).tasks.arc;
  const distinct = distinctIds();
  return table.rows.map((row) => {
    const { pair_id: id, relation, sentence_1, sentence_2 } = row.values;
    const label = classes.indexOf(relation.toLowerCase());
    const confidence = parseDecimal(row.values['relation:confidence']);
    const ids = sentenceIds(id);
    if (!ids) throw rowError(table, row, `"${id}" is not a pair id such as n020456b07p5559`);
    if (label < 0) throw rowError(table, row, `the relation "${relation}" is not among ${classes.join(', ')}`);
    if (confidence === null) throw rowError(table, row, 'relation:confidence is not a number');
    const sentences = [sentence_1, sentence_2].map((text, i) => ({ id: ids[i], text }));
    return { id: distinct(id), label, confidence, sentences };
  });
}

async function parseTranscripts(): Promise<{ rows: Record<string, string>[]; times: number[][][] }> {
  const manifest = manifestOf(NAME);
  const sentences = await readFile(await fetchSource(manifest, 'sentences'));
  const rows: Record<string, string>[] = parse(sentences, { columns: true });
  const times = [];
  for (const path of await fetchFiles(filesOf(manifest, 'times'))) {
    times.push(parse(await readFile(path)).map(([, start, end]) => [Number(start), Number(end)]));
  }
  return { rows: rows.map(({ id, text, speaker, debate }) => ({ id, text, speaker, debate })), times };
}

/** Every sentence by id. The parts of one debate make one document. */
async function readUtterances({ dataset, audioMargins }: CorpusRequest): Promise<Map<string, Utterance>> {
  const { rows, times } = await derived(NAME, [PARSER_VERSION, manifestOf(NAME).sources], parseTranscripts);
  const parts = recordings().map((file) => ({
    recording: downloadPath(file),
    debate: file.name.replace(/^us_election_2020_|_(part)?\d\.mp3$/g, ''),
  }));
  const [margin, remedy] = [audioMargins ? MARGIN_SECONDS : 0, audioRemedy(dataset)];
  const documents = [...Map.groupBy(rows, (row) => parts[Number(row.debate)].debate)].map(([debate, own]) => {
    const spoken = own.map(({ id, text, speaker, debate: part }) => {
      const timed = times[Number(part)];
      const [from, to] = timed[Number(id.slice(3))];
      // As in the authors' code, a clip in the first seconds of a part gets no margin before it.
      const start = from < margin ? from : addSeconds(from, -margin);
      const end = Math.min(addSeconds(to, margin), timed[timed.length - 1][1]);
      const spans = [{ recording: parts[Number(part)].recording, start, end, remedy }];
      return { id, text: text.trim(), speaker: speaker === 'error' ? null : speaker, spans };
    });
    return makeDocument(debate, spoken);
  });
  return new Map(documents.flatMap(({ utterances }) => utterances.map((utterance) => [utterance.id, utterance])));
}

/** The sentence that the id names. Should its words be others, no audio is better than the wrong audio. */
function utteranceOf(
  sentence: Pair['sentences'][number],
  fallbackId: string,
  known: Map<string, Utterance>,
): Utterance {
  const named = known.get(sentence.id);
  if (named && lettersOf(named.text) === lettersOf(sentence.text)) return named;
  return { id: fallbackId, text: sentence.text, speaker: null, spans: [], place: null };
}

async function load(request: CorpusRequest): Promise<Corpus> {
  const manifest = manifestOf(NAME);
  const isFull = request.dataset !== NAME;
  const isStandIn = usesStandIn();
  const path = isStandIn ? standInPath() : await fetchSource(manifest, 'labels');
  const pairs = await derived(NAME, [PARSER_VERSION, await hashFile(path)], () => readPairs(path));
  const known = await readUtterances(request);
  const examples = pairs
    .filter(({ confidence }) => isFull || confidence >= LEAST_CONFIDENCE)
    .map(({ id, label, sentences }): Example => {
      const utterances = sentences.map((sentence, i) => utteranceOf(sentence, `${id}:${'ab'[i]}`, known));
      return { id, utterances, label, group: known.get(sentences[0].id)?.place?.document.id ?? null };
    });
  const labels = examples.map(({ label }) => label);
  const counts = manifest.counts[request.dataset];
  if (!isStandIn) requireCounts(request.dataset, labels, counts);
  const corpus = { ...describeTask(manifest, request.task), examples, marks: isStandIn ? ['stand-in labels'] : [] };
  // The published folds are row numbers, which mean nothing in another list.
  if (!countsAgree(labels, counts)) return { ...corpus, protocol: 'kfold' };
  const folds = await fetchFiles(filesOf(manifest, 'folds'));
  return { ...corpus, publishedFolds: await readFoldsFile(folds[isFull ? 1 : 0], examples) };
}

/** Labels of the official layout that are not the official file. */
async function accept({ path, name }: Supplied): Promise<string | null> {
  if (!/\.[ct]sv$/i.test(name) || !/relation:confidence/i.test((await readStart(path, 4096)).toString())) return null;
  await readPairs(path);
  return standInPath();
}

export const mArg: Loader = {
  load,
  files: () => [
    ...filesOf(manifestOf(NAME), 'sentences', 'folds', 'times'),
    ...filesOf(manifestOf(NAME), 'labels').map((file) => ({ ...file, optional: usesStandIn() })),
  ],
  pinnedAudio: recordings,
  audio: async () =>
    recordings().map((file) => ({
      label: file.name,
      present: isDownloaded(file),
      fetch: () => download({ ...file, silent: false }),
    })),
  accept,
  accepts: "the files of the authors' repository under their own names, or other labels with its columns",
};
