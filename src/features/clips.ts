import { statSync } from 'node:fs';
import { pieces, total } from '../base/lists.ts';
import type { Utterance } from '../corpora/types.ts';
import { cut, joinSamples } from '../io/audio/cut.ts';
import { duration } from '../io/audio/decode.ts';
import { audioCheck } from '../io/audio/presence.ts';
import { isSilent } from '../io/audio/samples.ts';
import { decodeShortFiles, FILES_AT_ONCE, isShortFile } from '../io/audio/short-files.ts';
import { stampOf } from '../io/files/fingerprints.ts';
import { allFinite } from './problems.ts';

const FILES_PROBED = 4;

export type Clip = { readonly utterance: Utterance } & (
  | { readonly samples: Float32Array }
  | { readonly problem: string }
);

/** Whether each clip that this process has decoded was silent, so that counting silence needs no second decode. */
const silence = new Map<string, boolean>();

function stateOf({ spans }: Utterance): string {
  return spans.map(({ recording, start, end }) => `${recording} ${stampOf(recording)} ${start} ${end}`).join('\0');
}

/** `undefined` until `clips` has yielded the utterance. A clip that cannot be decoded is not called silent. */
export function wasSilent(utterance: Utterance): boolean | undefined {
  return silence.get(stateOf(utterance));
}

/** Each long recording is a batch, so that it is decoded once; short files go together. */
export function batchesByRecording(utterances: readonly Utterance[]): Utterance[][] {
  const recordings = [...Map.groupBy(utterances, ({ spans }) => spans[0].recording)];
  const byLength = Map.groupBy(recordings, ([recording]) => isShortFile(recording));
  const groups = (short: boolean): Utterance[][] => (byLength.get(short) ?? []).map(([, group]) => group);
  return [...groups(false), ...pieces(groups(true), FILES_AT_ONCE).map((piece) => piece.flat())];
}

/** The mono samples of each utterance, its spans joined, in the order in which they become complete. */
export async function* clips(utterances: readonly Utterance[], rate: number): AsyncGenerator<Clip> {
  const spans = utterances.flatMap((utterance) =>
    utterance.spans.map((span, order) => ({ ...span, utterance, order })),
  );
  const unfinished = new Map(utterances.map((utterance) => [utterance, new Map<number, Float32Array>()]));
  for (const group of pieces([...Map.groupBy(spans, ({ recording }) => recording)], FILES_AT_ONCE)) {
    const decoded = await decodeShortFiles(group.map(([recording]) => recording).filter(isShortFile), rate);
    for (const [recording, intervals] of group) {
      const whole = decoded.get(recording);
      for await (const piece of cut(recording, intervals, rate, whole && [whole])) {
        const { utterance, order } = intervals[piece.index];
        const parts = unfinished.get(utterance);
        if (!parts) continue;
        if ('samples' in piece && parts.set(order, piece.samples).size < utterance.spans.length) continue;
        unfinished.delete(utterance);
        if ('problem' in piece) {
          silence.set(stateOf(utterance), piece.startsPastEnd === true && utterance.spans.length === 1);
          yield { utterance, problem: piece.problem };
          continue;
        }
        const ordered = utterance.spans.map((_, i) => parts.get(i) as Float32Array);
        const samples = ordered.length === 1 ? ordered[0] : joinSamples(ordered);
        silence.set(stateOf(utterance), isSilent(samples));
        if (allFinite(samples)) yield { utterance, samples };
        else yield { utterance, problem: `${recording} holds samples that are not numbers; export it again` };
      }
    }
  }
}

/** Open-ended spans are estimated from the sizes of their files. `null` when those files are absent. */
export async function estimateSeconds(utterances: readonly Utterance[]): Promise<number | null> {
  const spans = utterances.flatMap((utterance) => utterance.spans);
  const closed = total(spans.map(({ start, end }) => (end ?? start) - start));
  const open = spans.filter(({ end }) => end === null);
  if (!open.length) return closed;
  if (!audioCheck()({ spans: open })) return null;
  const bytes = open.map(({ recording }) => statSync(recording).size);
  const probed = open.slice(0, FILES_PROBED).map(({ recording }) => duration(recording).catch(() => Number.NaN));
  const secondsPerByte = total(await Promise.all(probed)) / total(bytes.slice(0, FILES_PROBED));
  const seconds = closed + total(open.map(({ start }, i) => Math.max(bytes[i] * secondsPerByte - start, 0)));
  return Number.isNaN(seconds) ? null : seconds;
}
