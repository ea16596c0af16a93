import { basename } from 'node:path';
import { total } from '../../base/lists.ts';
import { progress } from '../../base/log.ts';
import type { Compute } from '../../engine/runtime/session.ts';
import { SAMPLE_RATE } from '../../features/encoders/waveform.ts';
import { decode } from '../../io/audio/decode.ts';
import { isSilent } from '../../io/audio/samples.ts';
import { openSpelling, type WhisperCheckpoint } from './checkpoint.ts';
import type { Decoding } from './greedy.ts';
import { Journal } from './journal.ts';
import { Lanes } from './lanes.ts';
import { type Stretch, stretchesOf } from './stretches.ts';
import {
  type LanguageChoice,
  readWindow,
  type Segment,
  SHORTEST_WINDOW,
  type Writer,
  type WrittenWindow,
} from './window.ts';

export interface WrittenRecording {
  readonly seconds: number;
  /** Of most of the speech. */
  readonly language: string;
  readonly segments: readonly Segment[];
  /** The length of the windows that had sound but no speech. */
  readonly wordlessSeconds: number;
}

export interface Writing {
  readonly recording: string;
  /** As its header states them. */
  readonly seconds: number;
  readonly language?: string;
  /** The journal's file. */
  readonly journal: string;
  readonly compute: Compute;
}

const secondsOf = (windows: readonly WrittenWindow[]): number =>
  total(windows.map(({ length }) => length)) / SAMPLE_RATE;

/** In the wrong language Whisper translates, so a window may differ from the usual one only where that is clear. */
function keepsTo(usual: string | undefined, { language, isLanguageClear, segments }: WrittenWindow): boolean {
  return usual === undefined || language === usual || isLanguageClear || segments.length === 0;
}

function usualLanguage(windows: readonly WrittenWindow[]): string | undefined {
  const spoken = windows.filter(({ segments }) => segments.length > 0);
  const groups = [...Map.groupBy(spoken, ({ language }) => language)];
  return groups.sort(([, a], [, b]) => secondsOf(b) - secondsOf(a))[0]?.[0];
}

/** Once through the recording. Stretches go side by side, and within each a window begins where the last one ended. */
async function pass(
  writer: Writer,
  lanes: Lanes,
  writing: Writing,
  choice: LanguageChoice,
): Promise<{ windows: WrittenWindow[]; seconds: number }> {
  const journal = new Journal(writing.journal);
  const bar = progress(`transcribing ${basename(writing.recording)}`, Math.ceil(writing.seconds));
  let done = 0;

  function* readStretch(stretch: Stretch): Decoding<WrittenWindow[]> {
    const windows: WrittenWindow[] = [];
    for (let from = 0; from < stretch.samples.length;) {
      const offset = stretch.offset + from;
      const samples = stretch.samples.subarray(from, from + writer.encoder.longestSeconds * SAMPLE_RATE);
      let window = journal.at(offset).find((one) => keepsTo(choice.usual, one));
      if (!window && samples.length >= SHORTEST_WINDOW && !isSilent(samples)) {
        window = yield* readWindow(writer, { offset, samples }, choice);
        journal.add(window);
      }
      if (window) windows.push(window);
      const { length } = window ?? samples;
      from += length;
      done += length;
      bar.update(Math.min(writing.seconds, done / SAMPLE_RATE));
    }
    return windows;
  }

  async function* decodings(): AsyncGenerator<Decoding<WrittenWindow[]>> {
    for await (const stretch of stretchesOf(decode(writing.recording, SAMPLE_RATE))) yield readStretch(stretch);
  }

  const windows: WrittenWindow[] = [];
  try {
    for await (const some of lanes.run(decodings())) windows.push(...some);
  } finally {
    bar.stop();
  }
  return { windows: windows.sort((a, b) => a.offset - b.offset), seconds: done / SAMPLE_RATE };
}

/** Each window detects its language at no cost. A second pass writes again only those that guessed an unusual one. */
export async function writeRecording(checkpoint: WhisperCheckpoint, writing: Writing): Promise<WrittenRecording> {
  const writer = { ...checkpoint, spell: await openSpelling(checkpoint) };
  const lanes = await Lanes.open(checkpoint, writing.compute);
  try {
    const first = await pass(writer, lanes, writing, { given: writing.language });
    const usual = writing.language ?? usualLanguage(first.windows);
    const isSettled = first.windows.every((window) => keepsTo(usual, window));
    const { windows, seconds } = isSettled ? first : await pass(writer, lanes, writing, { usual });
    return {
      seconds,
      language: usual ?? 'und',
      segments: windows.flatMap(({ segments }) => segments),
      wordlessSeconds: secondsOf(windows.filter(({ segments }) => segments.length === 0)),
    };
  } finally {
    await lanes.close();
  }
}
