import { readdirSync, readFileSync } from 'node:fs';
import { realData } from './folders.ts';

const HEADER_BYTES = 1024;
const [CR, LF] = [13, 10];

/**
 * NLTK's copy went through a conversion of line ends, which turned each CR LF in the samples into LF. From there on a
 * file's high and low bytes are swapped, and it is loud noise. This puts `lost` CRs back where the result is quietest.
 */
function restoreCarriageReturns(bytes, lost) {
  const signed = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  const best = Array.from({ length: lost + 1 }, (_, n) => ({ loudness: n ? Infinity : 0, places: [] }));
  for (let i = 0; lost && i < bytes.length; i++) {
    for (let n = lost; n >= 0; n--) {
      if (n && bytes[i] === LF) {
        const loudness = best[n - 1].loudness + ((i + n) % 2 ? 0 : CR);
        if (loudness < best[n].loudness) best[n] = { loudness, places: [...best[n - 1].places, i] };
      }
      if ((i + n) % 2) best[n].loudness += Math.abs(signed[i]);
    }
  }
  const cuts = [0, ...best[lost].places, bytes.length];
  const parts = cuts.slice(1).flatMap((end, i) => [Buffer.of(CR), bytes.subarray(cuts[i], end)]);
  return Buffer.concat(parts.slice(1));
}

function readSentence(speaker, name) {
  const read = (extension) => readFileSync(realData('samples/timit', speaker, `${name}.${extension}`));
  const file = read('wav');
  const length = Number(/sample_count -i (\d+)/.exec(file.toString('latin1', 0, HEADER_BYTES))[1]);
  const bytes = restoreCarriageReturns(file.subarray(HEADER_BYTES), HEADER_BYTES + 2 * length - file.length);
  const spans = (extension) =>
    Array.from(String(read(extension)).matchAll(/^(\d+) (\d+) (.+)$/gm), ([, start, end, text]) => {
      return { text, start: start / 16000, end: end / 16000 };
    });
  const samples = Float32Array.from({ length }, (_, i) => bytes.readInt16LE(2 * i) / 32768);
  return { speaker, name, text: spans('txt')[0].text, words: spans('wrd'), samples };
}

/** The TIMIT sample at 16 kHz, with its hand-made word times in seconds. */
export function timitSentences() {
  const speakers = readdirSync(realData('samples/timit')).filter((name) => name.startsWith('dr'));
  return speakers.sort().flatMap((speaker) =>
    readdirSync(realData('samples/timit', speaker))
      .filter((file) => file.endsWith('.wav'))
      .sort()
      .map((file) => readSentence(speaker, file.slice(0, -4))),
  );
}
