import { InputError, Unavailable } from '../../base/errors.ts';
import { range, unique } from '../../base/lists.ts';
import { note, warn } from '../../base/log.ts';
import { describeDataset } from '../../corpora/catalogue.ts';
import { loadCorpus } from '../../corpora/load.ts';
import type { BenchmarkRequest, Utterance } from '../../corpora/types.ts';
import { SAMPLE_RATE } from '../../features/encoders/waveform.ts';
import { cut } from '../../io/audio/cut.ts';
import { BadRecording, decode } from '../../io/audio/decode.ts';
import { audioCheck } from '../../io/audio/presence.ts';
import { type ModelOptions, type Recogniser, withRecogniser } from './recogniser.ts';
import { LEAST_AGREEMENT, MISSING, type Timing, timeSentences } from './timing.ts';

export interface CheckOptions extends ModelOptions, Pick<BenchmarkRequest, 'dataset' | 'columns'> {
  /** Listen only around ten sentences of each recording. */
  readonly spotCheck?: boolean;
}

/** `unsure`: our own times are doubtful or missing, so they cannot overrule the published ones. */
export type Verdict = 'agrees' | 'disagrees' | 'unsure';

interface PublishedTimes {
  readonly utterance: Utterance;
  readonly start: number;
  readonly end: number;
}

export interface CheckedSentence {
  readonly published: PublishedTimes;
  readonly timing: Omit<Timing, 'words'>;
  readonly verdict: Verdict;
}

export interface CheckedRecording {
  readonly recording: string;
  readonly sentences: readonly CheckedSentence[];
  /** The median of our start minus the published start, in seconds; `null` when nothing was found. */
  readonly shift: number | null;
  /** How many sentences were found with their middle inside the published span. */
  readonly found: number;
  /** Whether enough were: the recording is the one that the times were made for. */
  readonly matches: boolean;
}

const TOLERANCE_SECONDS = 0.5;
const MATCHING_SHARE = 0.7;
const SPOT_SENTENCES = 10;
const SPOT_MARGIN_SECONDS = 1.5;
/** Long enough not to be found by chance, and short enough to be quick. */
const SPOT_CHARACTERS = 50;
const LONGEST_SPOT_SECONDS = 20;

/** Every sentence with published times, labelled or not, in spoken order within each recording. */
async function publishedTimes({ dataset, columns }: CheckOptions): Promise<Map<string, PublishedTimes[]>> {
  const { tasks } = await describeDataset(dataset);
  const { examples } = await loadCorpus({ dataset, columns, task: tasks[0].name });
  const labelled = examples.flatMap(({ utterances }) => utterances);
  const documents = unique(labelled.flatMap(({ place }) => place?.document ?? []));
  // Pairs repeat their utterances.
  const loose = Map.groupBy(
    labelled.filter(({ place }) => !place),
    ({ text, spans }) => JSON.stringify([text, spans]),
  );
  // A document's own order is right even where its times are wrong. Loose utterances have only their times.
  const runs = [...documents.map(({ utterances }) => utterances), ...Array.from(loose.values(), ([one]) => [one])]
    .map((run) => run.filter(({ text, spans }) => text && spans.length === 1 && spans[0].end !== null))
    .filter((run) => run.length > 0);
  const utterances = runs.sort((a, b) => a[0].spans[0].start - b[0].spans[0].start).flat();
  if (utterances.length === 0) throw new InputError(`${dataset} has no sentences with start and end times to check`);

  const present = utterances.filter(audioCheck());
  if (present.length === 0) {
    throw new Unavailable(`no recording of ${dataset} is on this machine; ${utterances[0].spans[0].remedy}`);
  }
  const [all, here] = [utterances, present].map((list) => new Set(list.map(({ spans }) => spans[0].recording)).size);
  if (here < all) note(`${here} of the ${all} recordings of ${dataset} are on this machine`);
  const published = present.map((utterance) => ({
    utterance,
    start: utterance.spans[0].start,
    end: utterance.spans[0].end as number,
  }));
  return Map.groupBy(published, ({ utterance }) => utterance.spans[0].recording);
}

async function realign(
  recogniser: Recogniser,
  recording: string,
  all: readonly PublishedTimes[],
): Promise<[PublishedTimes, Timing][]> {
  const { sentences, agreement } = timeSentences(
    await recogniser.read(recording),
    all.map(({ utterance }) => utterance.text),
  );
  return all.map((published, i) => [published, agreement < LEAST_AGREEMENT ? MISSING : sentences[i]]);
}

/** One sentence from each tenth of the recording, sought only near its published span. */
async function spotCheck(
  recogniser: Recogniser,
  recording: string,
  all: readonly PublishedTimes[],
): Promise<[PublishedTimes, Timing][]> {
  const usable = all.filter(({ start, end }) => end - start <= LONGEST_SPOT_SECONDS);
  const unsuitability = ({ utterance }: PublishedTimes): number =>
    Math.abs(Math.log(utterance.text.length / SPOT_CHARACTERS));
  const bound = (part: number): number => Math.floor((part * usable.length) / SPOT_SENTENCES);
  const chosen = range(SPOT_SENTENCES).flatMap((part) =>
    usable
      .slice(bound(part), bound(part + 1))
      .sort((a, b) => unsuitability(a) - unsuitability(b))
      .slice(0, 1),
  );
  const windows = chosen.map(({ start, end }) => ({
    start: Math.max(0, start - SPOT_MARGIN_SECONDS),
    end: end + SPOT_MARGIN_SECONDS,
  }));
  const timings = chosen.map(() => MISSING);
  let problem: string | undefined;
  for await (const piece of cut(recording, windows, SAMPLE_RATE, thenSilence(recording))) {
    if ('problem' in piece) {
      problem ??= piece.problem;
      continue;
    }
    const emissions = await recogniser.readClip(piece.samples);
    const texts = [chosen[piece.index].utterance.text];
    timings[piece.index] = timeSentences(emissions, texts, windows[piece.index].start).sentences[0];
  }
  if (problem) warn(problem);
  return chosen.map((published, i) => [published, timings[i]]);
}

/** The last sentence's margin may reach past the recording's end. */
async function* thenSilence(recording: string): AsyncGenerator<Float32Array> {
  yield* decode(recording, SAMPLE_RATE);
  yield new Float32Array(SPOT_MARGIN_SECONDS * SAMPLE_RATE);
}

function judge([published, timing]: [PublishedTimes, Timing]): CheckedSentence {
  const { start, end, status } = timing;
  const isInside =
    start !== null &&
    end !== null &&
    start >= published.start - TOLERANCE_SECONDS &&
    end <= published.end + TOLERANCE_SECONDS;
  return { published, timing, verdict: isInside ? 'agrees' : status === 'aligned' ? 'disagrees' : 'unsure' };
}

function summarise(recording: string, sentences: readonly CheckedSentence[]): CheckedRecording {
  const shifts = sentences.flatMap(({ published, timing: { start } }) =>
    start === null ? [] : [start - published.start],
  );
  const shift = shifts.sort((a, b) => a - b)[shifts.length >> 1] ?? null;
  const found = sentences.filter(({ published, timing: { start, end } }) => {
    const middle = start === null || end === null ? Number.NaN : (start + end) / 2;
    return middle >= published.start && middle <= published.end;
  }).length;
  return { recording, sentences, shift, found, matches: found > 0 && found >= MATCHING_SHARE * sentences.length };
}

/** Compares a corpus's published times with our own, for each recording that is on this machine. Changes nothing. */
export async function checkTimes(options: CheckOptions): Promise<CheckedRecording[]> {
  const recordings = await publishedTimes(options);
  return withRecogniser(options, async (recogniser) => {
    const checked: CheckedRecording[] = [];
    for (const [recording, all] of recordings) {
      const timed = await (options.spotCheck ? spotCheck : realign)(recogniser, recording, all).catch((error) => {
        if (!(error instanceof BadRecording)) throw error;
        warn(error.message);
        return all.map((published): [PublishedTimes, Timing] => [published, MISSING]);
      });
      checked.push(summarise(recording, timed.map(judge)));
    }
    return checked;
  });
}
