import { type FileHandle, open } from 'node:fs/promises';
import { total } from '../../base/lists.ts';

/** Encoders pad and aligners round, so stated times may overshoot the samples by this much. */
export const SLACK_SECONDS = 0.3;

const LONGEST_OGG_PAGE = 65_307;
/** Programs that write to a pipe cannot know the length, and state one of about 2 or 4 GB. */
const UNKNOWN_WAV_BYTES = 0x7fff0000;

/** The length that ffmpeg found in the file's header, if it did not have to guess. */
export function statedSeconds(log: string): number | null {
  const time = /Estimating duration/.test(log) ? null : /\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/.exec(log);
  return time && Number(time[1]) * 3600 + Number(time[2]) * 60 + Number(time[3]);
}

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function endsInsideWavData(file: FileHandle, size: number): Promise<boolean> {
  for (let position = 12; position + 8 <= size;) {
    const chunk = await bytesAt(file, position, 8);
    const bytes = chunk.readUInt32LE(4);
    if (chunk.toString('latin1', 0, 4) === 'data') return bytes < UNKNOWN_WAV_BYTES && bytes > size;
    position += 8 + bytes + (bytes % 2);
  }
  return false;
}

/** A page has 27 bytes of header, the last of which counts the segment sizes that follow. */
async function endsInsideOggPage(file: FileHandle, size: number): Promise<boolean> {
  const tail = await bytesAt(file, Math.max(size - LONGEST_OGG_PAGE, 0), LONGEST_OGG_PAGE);
  const page = tail.subarray(tail.lastIndexOf('OggS\0'));
  return page.length < 27 || page.length < 27 + page[26] + total(page.subarray(27, 27 + page[26]));
}

/** Whether the file promises more sound than the `seconds` that it held. ffmpeg itself ends well on such files. */
export async function isCutOff(recording: string, log: string, seconds: number): Promise<boolean> {
  const file = await open(recording);
  try {
    // For these two formats, ffmpeg states the length of what is there.
    const [format, { size }] = [(await bytesAt(file, 0, 4)).toString('latin1'), await file.stat()];
    if (format === 'OggS') return await endsInsideOggPage(file, size);
    if (format === 'RIFF' && (await endsInsideWavData(file, size))) return true;
  } finally {
    await file.close();
  }
  // A picture may outlast its sound.
  const isFilm = /Stream #.*Video:(?!.*attached pic)/.test(log);
  return (statedSeconds(log) ?? 0) > seconds + SLACK_SECONDS && (!isFilm || /\[error\]/.test(log));
}
