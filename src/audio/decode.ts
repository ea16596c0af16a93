import { stat } from 'node:fs/promises';
import { errorCode, InputError } from '../base/errors.ts';
import { FfmpegRefused, runFfmpeg, startFfmpeg } from './ffmpeg.ts';

/** Raised whenever the same file would give other samples. */
export const DECODER_VERSION = 1;

/** Encoders pad and aligners round, so stated times may overshoot the samples by this much. */
export const SLACK_SECONDS = 0.3;

/** A recording that is missing, empty, unreadable or cut off. */
export class BadRecording extends InputError {
  constructor(
    readonly recording: string,
    readonly problem: string,
  ) {
    super(`${recording} ${problem}; replace it with a whole recording`);
  }
}

/**
 * The mean of the channels, resampled. The filter has the shape of librosa's default, soxr HQ, which not every ffmpeg
 * includes. Mixing comes first, or ffmpeg would resample every channel.
 */
export function monoOptions(input: number, rate: number): string[] {
  const mix = 'aresample=rematrix_maxval=1,aformat=sample_fmts=flt:channel_layouts=mono';
  const resample = `aresample=${rate}:filter_size=184:cutoff=0.9568:kaiser_beta=13`;
  return ['-map', `${input}:a:0`, '-af', `${mix},${resample}`, '-f', 'f32le'];
}

function statedSeconds(log: string): number | null {
  const time = /\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/.exec(log);
  return time && Number(time[1]) * 3600 + Number(time[2]) * 60 + Number(time[3]);
}

/** Whether the file promises more sound than the `seconds` it held. ffmpeg itself ends well on such files. */
export function isCutOff(log: string, seconds: number): boolean {
  // A WAV file that is shorter than its header says is given an estimate; one written to a pipe says nothing.
  if (/Estimating duration/.test(log)) return /\[wav @.*Packet corrupt/.test(log) && !/Ignoring maximum/.test(log);
  // A picture may outlast its sound.
  const isFilm = /Stream #.*Video:(?!.*attached pic)/.test(log);
  return (statedSeconds(log) ?? 0) > seconds + SLACK_SECONDS && (!isFilm || /\[error\]/.test(log));
}

async function requireContent(recording: string): Promise<void> {
  const file = await stat(recording).catch((error) => {
    throw errorCode(error) === 'ENOENT' ? new BadRecording(recording, 'does not exist') : error;
  });
  if (!file.isFile()) throw new BadRecording(recording, 'is not a file');
  if (file.size === 0) throw new BadRecording(recording, 'is empty');
}

function blame(recording: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof FfmpegRefused ? new BadRecording(recording, `cannot be decoded (${error.message})`) : error;
  };
}

/** The first sound track as blocks of mono samples. A cut-off recording throws after its last block. */
export async function* decode(recording: string, rate: number): AsyncGenerator<Float32Array> {
  await requireContent(recording);
  const ffmpeg = await startFfmpeg({ inputs: [recording], outputs: [{ options: monoOptions(0, rate) }] });
  let samples = 0;
  let rest: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of ffmpeg.output) {
      const bytes = rest.length ? Buffer.concat([rest, chunk]) : chunk;
      const block = new Float32Array(bytes.length >> 2);
      rest = bytes.subarray(bytes.copy(new Uint8Array(block.buffer)));
      samples += block.length;
      yield block;
    }
    const log = await ffmpeg.log.catch(blame(recording));
    if (samples === 0) throw new BadRecording(recording, 'holds no sound');
    if (isCutOff(log, samples / rate)) {
      throw new BadRecording(recording, `is cut off after ${(samples / rate).toFixed(2)} s`);
    }
  } finally {
    ffmpeg.stop();
  }
}

/** Seconds, as the file's header states them; a file without one is decoded. */
export async function duration(recording: string): Promise<number> {
  await requireContent(recording);
  const options = ['-map', '0:a:0', '-t', '0', '-f', 'null'];
  const log = await runFfmpeg({ inputs: [recording], outputs: [{ options }] }).catch(blame(recording));
  const stated = /Estimating duration/.test(log) ? null : statedSeconds(log);
  if (stated !== null) return stated;
  const rate = 16_000;
  let samples = 0;
  for await (const block of decode(recording, rate)) samples += block.length;
  return samples / rate;
}
