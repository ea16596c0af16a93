import { InputError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { memoised, unique } from '../../base/lists.ts';
import type { Document, Utterance } from '../../corpora/types.ts';
import type { Content } from '../cache/extractor.ts';
import { AUDIO, contentKey } from '../content.ts';
import { naming } from '../problems.ts';

export type Peers = readonly Utterance[];

const NONE: Peers = [];

function voiceOf({ speaker, spans }: Utterance): string {
  return JSON.stringify([speaker, ...unique(spans.map(({ recording }) => recording))]);
}

const voices = new WeakMap<Document, Map<string, Peers>>();
const signatures = new WeakMap<Peers, string>();

/**
 * The utterances that set this one's level: all those of its document by its speaker in its recording. The corpus
 * alone decides them, so features depend neither on the fold nor on what else is asked for.
 */
export function peersOf(utterance: Utterance): Peers {
  if (utterance.heardAs) return peersOf(utterance.heardAs);
  const { speaker, spans, place } = utterance;
  if (speaker === null || !spans.length || !place) return NONE;
  if (!voices.has(place.document)) voices.set(place.document, Map.groupBy(place.document.utterances, voiceOf));
  return voices.get(place.document)?.get(voiceOf(utterance)) ?? NONE;
}

/** Each utterance, and each of their peers, once. */
export function withPeers(utterances: readonly Utterance[]): Utterance[] {
  return unique([...utterances, ...unique(utterances.map(peersOf)).flat()]);
}

/** Such clips would each be their own level, which silently erases the differences that were asked for. */
function refuseLoose(utterances: readonly Utterance[]): void {
  const loose = utterances.map((one) => one.heardAs ?? one).filter(({ place, speaker }) => !place && speaker !== null);
  const group = [...Map.groupBy(loose, voiceOf).values()].find((same) => unique(same.map(AUDIO.signature)).length > 1);
  if (!group) return;
  throw new InputError(
    `prosody_relative finds a speaker's level in a document, but ${naming('utterance', group)} of ` +
      `${group[0].speaker} are in none; give the CSV group and position columns, or set prosody_relative=false`,
  );
}

function signatureOf(peers: Peers): string | undefined {
  if (!signatures.has(peers)) signatures.set(peers, sha256(JSON.stringify(peers.map(AUDIO.signature))));
  return signatures.get(peers);
}

/** An utterance's audio together with its peers'. */
export const AUDIO_AMONG_PEERS: Content = {
  ...AUDIO,
  signature: (utterance) => `${signatureOf(peersOf(utterance))} ${AUDIO.signature(utterance)}`,
  async keys(utterances): Promise<string[]> {
    refuseLoose(utterances);
    const heard = withPeers(utterances);
    const keys = new Map((await AUDIO.keys(heard)).map((key, i) => [heard[i], key]));
    const keyOf = memoised((peers: Peers) => sha256(peers.map((peer) => keys.get(peer)).join()));
    return utterances.map((utterance) => contentKey(`${keys.get(utterance)} ${keyOf(peersOf(utterance))}`));
  },
  identify: async (utterances) => ({
    own: await AUDIO.identify(utterances),
    peers: sha256((await AUDIO_AMONG_PEERS.keys(utterances)).join()),
  }),
};
