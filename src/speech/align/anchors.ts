import { argmax } from '../../base/lists.ts';
import type { Emissions } from './emissions.ts';
import type { Script } from './script.ts';

/** A place where the model, unaided, wrote what the transcript says. */
export interface Anchor {
  readonly frame: number;
  /** An index into the script's symbols. */
  readonly position: number;
}

/** A letter that the model wrote. */
export interface Heard {
  readonly frame: number;
  readonly symbol: number;
}

const ANCHOR_LETTERS = 10;
/** A phrase that recurs more often tells nothing, and would make the work quadratic. */
const MOST_OCCURRENCES = 200;

/** Greedy CTC decoding, without word separators. */
export function heardLetters({ alphabet, frames, logProbabilities }: Emissions): Heard[] {
  const heard: Heard[] = [];
  for (let frame = 0, previous = -1; frame < frames; frame++) {
    const symbol = argmax(logProbabilities.subarray(frame * alphabet.size, (frame + 1) * alphabet.size));
    if (symbol !== previous && symbol !== alphabet.blank && symbol !== alphabet.separator)
      heard.push({ frame, symbol });
    previous = symbol;
  }
  return heard;
}

function phraseAt(letters: readonly { symbol: number }[], start: number): string {
  return String.fromCharCode(...letters.slice(start, start + ANCHOR_LETTERS).map(({ symbol }) => symbol));
}

interface Link extends Anchor {
  readonly previous: Link | undefined;
}

/**
 * The longest chain of shared phrases that runs forwards in both the recording and the transcript (Hunt and
 * Szymanski, 1977). Phrases begin at the transcript's words, so there is about one anchor to a well-heard word.
 */
export function findAnchors(script: Script, heard: readonly Heard[], separator: number): Anchor[] {
  const written = Array.from(script.symbols, (symbol, position) => ({ symbol, position })).filter(
    ({ symbol }) => symbol !== separator,
  );
  const wordStarts = new Set(script.sentences.flatMap(({ words }) => words.map(({ first }) => first)));
  const starts = [...written.keys()].filter(
    (i) => wordStarts.has(written[i].position) && i + ANCHOR_LETTERS <= written.length,
  );
  const occurrences = Map.groupBy(starts.reverse(), (i) => phraseAt(written, i));

  // tails[n] ends the chain of n + 1 anchors that has used the least of the transcript.
  const tails: Link[] = [];
  heard.forEach(({ frame }, i) => {
    const matches = occurrences.get(phraseAt(heard, i)) ?? [];
    if (matches.length > MOST_OCCURRENCES) return;
    for (const match of matches) {
      const { position } = written[match];
      let [low, high] = [0, tails.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (tails[middle].position < position) low = middle + 1;
        else high = middle;
      }
      if (tails[low]?.position !== position) tails[low] = { frame, position, previous: tails[low - 1] };
    }
  });

  const chain: Anchor[] = [];
  for (let link = tails.at(-1); link; link = link.previous) chain.push(link);
  return chain.reverse();
}

/** For each frame, the script positions from `low` up to `high` that the search considers. Neither ever falls. */
export interface Corridor {
  readonly low: Int32Array;
  readonly high: Int32Array;
}

/** The corridor spans this many anchors on each side, so that a few false ones do no harm. */
const NEIGHBOURS = 8;
const MARGIN = 40;
/** About 20 s of speech on each side of the nearest anchor. This bound makes time and memory linear. */
const REACH = 300;

export function corridorAround(anchors: readonly Anchor[], frames: number, positions: number): Corridor {
  const [low, high] = [new Int32Array(frames), new Int32Array(frames)];
  for (let frame = 0, nearest = 0; frame < frames; frame++) {
    while (nearest + 1 < anchors.length && anchors[nearest + 1].frame - frame < frame - anchors[nearest].frame)
      nearest++;
    const centre = anchors[nearest]?.position ?? 0;
    const before = anchors[nearest - NEIGHBOURS]?.position ?? 0;
    const after = anchors[nearest + NEIGHBOURS]?.position ?? positions;
    low[frame] = Math.max(0, before - MARGIN, centre - REACH);
    high[frame] = Math.min(positions, after + MARGIN, centre + REACH);
  }
  return { low, high };
}
