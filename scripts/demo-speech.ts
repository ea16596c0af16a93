// Speaks the demo corpus: writes one recording per debate, and each sentence's times into sentences.csv.
// Needs a build, espeak-ng, and the two files of Piper's en_US-ljspeech-medium voice from
// https://huggingface.co/rhasspy/piper-voices:
//   node scripts/demo-speech.ts en_US-ljspeech-medium.onnx
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hostTensor } from '../dist/base/host-tensor.js';
import { unique } from '../dist/base/lists.js';
import { packagePath } from '../dist/base/package.js';
import { openSession } from '../dist/engine/runtime/session.js';
import { joinSamples } from '../dist/io/audio/cut.js';
import { runFfmpeg } from '../dist/io/audio/ffmpeg.js';
import { decodeShortFiles } from '../dist/io/audio/short-files.js';
import { writeWav } from '../dist/io/audio/write.js';
import { formatCsv, parseCsv } from '../dist/io/formats/csv.js';

const RATE = 16_000;
const PAUSE = new Float32Array(0.3 * RATE);
/** One voice plays a debate's three speakers, each at a pitch of their own. */
const PITCHES = [0.92, 1.08, 0.76];

const demo = packagePath('data-manifests/demo');
const scratch = mkdtempSync(join(tmpdir(), 'mamkit-'));
const voice = JSON.parse(readFileSync(`${process.argv[2]}.json`, 'utf8'));
const session = await openSession(readFileSync(process.argv[2]), { device: 'cpu', threads: 1 });

/** espeak-ng drops the punctuation that the voice needs for its intonation, so each clause is given alone. */
function phonemes(text: string): string {
  const clauses = text.replace(/\bMs\b/g, 'Miz').matchAll(/(.+?)(?:([,.;:?!])(?: |$)|$)/g);
  return Array.from(clauses, ([, words, mark = '']) => {
    const spoken = execFileSync('espeak-ng', ['-q', '--ipa', '-v', voice.espeak.voice], { input: words }).toString();
    return spoken.trim().replace(/\s+/g, ' ') + mark;
  }).join(' ');
}

/** The voice speaks slower by `pitch`, and the file is played faster by as much. */
async function speak(text: string, pitch: number, path: string): Promise<void> {
  const idsOf = (symbol: string): number[] => voice.phoneme_id_map[symbol] ?? [];
  const symbols = ['^', ...phonemes(text).normalize('NFD')].filter((symbol) => idsOf(symbol).length);
  const ids = [...symbols.flatMap((symbol) => [...idsOf(symbol), ...idsOf('_')]), ...idsOf('$')];
  const { output } = await session.run({
    input: hostTensor('int64', ids, [1, ids.length]),
    input_lengths: hostTensor('int64', [ids.length]),
    scales: hostTensor('float32', [voice.inference.noise_scale, pitch, voice.inference.noise_w]),
  });
  await writeWav(path, output.data as Float32Array, Math.round(voice.audio.sample_rate * pitch));
}

const [header, ...cells] = parseCsv(readFileSync(join(demo, 'sentences.csv'), 'utf8'));
const rows = cells.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
mkdirSync(join(demo, 'audio'), { recursive: true });

for (const [debate, sentences] of Map.groupBy(rows, ({ group }) => group)) {
  const speakers = unique(sentences.map(({ speaker }) => speaker));
  const paths = sentences.map(({ id }) => join(scratch, `${id}.wav`));
  for (const [i, { text, speaker }] of sentences.entries()) {
    await speak(text, PITCHES[speakers.indexOf(speaker)], paths[i]);
  }
  const clips = await decodeShortFiles(paths, RATE);
  const audio = `audio/${debate}.opus`;
  const parts: Float32Array[] = [PAUSE];
  let position = PAUSE.length;
  for (const [i, sentence] of sentences.entries()) {
    const clip = clips.get(paths[i]) as Float32Array;
    const [start, end] = [position, position + clip.length].map((samples) => (samples / RATE).toFixed(2));
    Object.assign(sentence, { audio, start, end });
    parts.push(clip, PAUSE);
    position += clip.length + PAUSE.length;
  }
  await writeWav(join(scratch, 'debate.wav'), joinSamples(parts), RATE);
  const options = ['-c:a', 'libopus', '-b:a', '16k', '-metadata', 'comment=Synthetic speech of an invented debate'];
  await runFfmpeg({ inputs: [join(scratch, 'debate.wav')], outputs: [{ path: join(demo, audio), options }] });
}

const columns = [...header.filter((name) => !/^(audio|start|end|text)$/.test(name)), 'audio', 'start', 'end', 'text'];
writeFileSync(
  join(demo, 'sentences.csv'),
  formatCsv([columns, ...rows.map((row) => columns.map((name) => row[name]))]),
);
await session.close();
rmSync(scratch, { recursive: true });
