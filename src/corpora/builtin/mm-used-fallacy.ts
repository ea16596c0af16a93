import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { Failure } from '../../base/errors.ts';
import { derived } from '../../io/files/derived.ts';
import { makeDocument } from '../documents.ts';
import type { Corpus, Document, Example, Span } from '../types.ts';
import {
  addSeconds,
  audioRemedy,
  type CorpusRequest,
  describeTask,
  type Loader,
  lettersOf,
  requireCounts,
} from './loader.ts';
import { fetchFiles, fetchSource, filesOf, manifestOf } from './manifest.ts';
import { mmUsed, readSentences } from './mm-used.ts';
import { readVideos, type Video, videoAudio } from './videos.ts';

const NAME = 'mm-used-fallacy';
/** Raised whenever `parseDebates` would give another result. */
const PARSER_VERSION = 1;
/** The authors aligned each recording in pieces of 20 minutes. */
const PIECE_SECONDS = 1200;
/** What the authors' clips keep on each side. */
const MARGINS = { before: 1.005, after: 0.1 };
const ANCHOR_LETTERS = 40;

interface Sentence {
  readonly text: string;
  readonly speaker: string | null;
  readonly start: number;
  readonly end: number;
}

interface Snippet {
  readonly row: string;
  readonly debate: string;
  readonly text: string;
  readonly label: number;
  /** The positions of its first and last sentence in the debate. */
  readonly first: number;
  readonly last: number;
}

/** Every sentence of each debate, the moderators' too. Those that MM-USED holds get its speaker. */
async function readTranscripts(): Promise<Record<string, Sentence[]>> {
  const known = await readSentences();
  const speakers = new Map(
    known.map(({ debate, start, end, speaker }) => [
      `${debate} ${addSeconds(start, 0)} ${addSeconds(end, 0)}`,
      speaker,
    ]),
  );
  const files = filesOf(manifestOf(NAME), 'alignments');
  const paths = await fetchFiles(files);
  const transcripts: Record<string, Sentence[]> = {};
  for (const [i, { name }] of files.entries()) {
    const [debate, piece] = name.split(/\/split_|\.json/);
    const offset = Number(piece) * PIECE_SECONDS;
    transcripts[debate] ??= [];
    for (const fragment of JSON.parse(await readFile(paths[i], 'utf8')).fragments) {
      const [start, end] = [fragment.begin, fragment.end].map((time) => addSeconds(offset, Number(time)));
      const speaker = speakers.get(`${debate} ${start} ${end}`) ?? null;
      transcripts[debate].push({ text: fragment.lines[0].trim(), speaker, start, end });
    }
  }
  return transcripts;
}

/** Finds the sentences that first hold a snippet. One that differs inside is found by its two ends. */
function snippetFinder(sentences: readonly Sentence[]): (text: string) => { first: number; last: number } {
  const pieces = sentences.map(({ text }) => lettersOf(text));
  const transcript = pieces.join('');
  const sentenceAt = pieces.flatMap((piece, position) => Array<number>(piece.length).fill(position));
  return (text) => {
    // One snippet spells out a control character that the transcript holds as such.
    const whole = lettersOf(text.replace('\\x9d', ''));
    const isExact = transcript.includes(whole);
    const [head, tail] = isExact ? [whole, whole] : [whole.slice(0, ANCHOR_LETTERS), whole.slice(-ANCHOR_LETTERS)];
    const from = transcript.indexOf(head);
    const to = transcript.indexOf(tail, from);
    if (from < 0 || to < 0) throw new Failure(`the snippet "${text}" is not in its debate's transcript`);
    return { first: sentenceAt[from], last: sentenceAt[to + tail.length - 1] };
  };
}

async function parseDebates(): Promise<{ transcripts: Record<string, Sentence[]>; snippets: Snippet[] }> {
  const path = await fetchSource(manifestOf(NAME), 'snippets');
  const rows: Record<string, string>[] = parse(await readFile(path), { columns: true });
  const transcripts = await readTranscripts();
  const snippets = [...Map.groupBy(rows, (row) => row['Dialogue ID'])].flatMap(([debate, own]) => {
    const find = snippetFinder(transcripts[debate]);
    // `y_pred` is a model's output; `y_true` is the label.
    return own.map(({ '': row, SentenceSnippet: text, y_true }) => ({
      row,
      debate,
      text: text.trim(),
      label: Number(y_true),
      ...find(text),
    }));
  });
  return { transcripts, snippets };
}

async function load({ dataset, task, audioMargins }: CorpusRequest): Promise<Corpus> {
  const manifest = manifestOf(NAME);
  const { transcripts, snippets } = await derived(NAME, [PARSER_VERSION, manifest.sources], parseDebates);
  const videos = await readVideos();
  const remedy = audioRemedy(dataset);
  const margins = audioMargins ? MARGINS : { before: 0, after: 0 };
  const spanOf = (debate: string, first: number, last: number): Span => {
    const { path: recording, trim } = videos.get(debate) as Video;
    const sentences = transcripts[debate];
    const start = Math.max(0, sentences[first].start - margins.before);
    const end = sentences[last].end + margins.after;
    return { recording, start: addSeconds(trim, start), end: addSeconds(trim, end), remedy };
  };
  const documents = new Map<string, Document>();
  for (const [debate, sentences] of Object.entries(transcripts)) {
    const spoken = sentences.map(({ text, speaker }, i) => ({
      id: `${debate}-s${i}`,
      text,
      speaker,
      spans: [spanOf(debate, i, i)],
    }));
    documents.set(debate, makeDocument(debate, spoken));
  }
  const examples = snippets.map(({ row, debate, text, label, first, last }): Example => {
    const id = `${debate}-${row}`;
    const place = { document: documents.get(debate) as Document, position: first, length: last - first + 1 };
    const speaker = transcripts[debate].slice(first, last + 1).find((sentence) => sentence.speaker)?.speaker ?? null;
    return {
      id,
      utterances: [{ id, text, speaker, spans: [spanOf(debate, first, last)], place }],
      label,
      group: debate,
    };
  });
  requireCounts(
    NAME,
    examples.map(({ label }) => label),
    manifest.counts[NAME],
  );
  return { ...describeTask(manifest, task), examples };
}

export const mmUsedFallacy: Loader = {
  load,
  files: () => [...filesOf(manifestOf(NAME), 'snippets', 'alignments'), ...mmUsed.files()],
  ...videoAudio(NAME, () => load({ dataset: NAME, task: 'afc', audioMargins: true })),
};
