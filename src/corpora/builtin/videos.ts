import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { explain, InputError, Unavailable } from '../../base/errors.ts';
import { note } from '../../base/log.ts';
import { duration, SLACK_SECONDS } from '../../io/audio/decode.ts';
import { homePath } from '../../io/files/environment.ts';
import { produce } from '../../io/files/produce.ts';
import { fetchSoundTrack, NoVideos, videoUrl } from '../../io/net/youtube.ts';
import type { Corpus } from '../types.ts';
import type { Loader, Supplied } from './loader.ts';
import { fetchSource, manifestOf } from './manifest.ts';

export interface Video {
  readonly id: string;
  readonly debate: string;
  readonly path: string;
  /** The seconds that the authors cut from its start. Published times count from there. */
  readonly trim: number;
}

/** The video of each US presidential debate, by the debate's id. MM-USED and MM-USED-fallacy share them. */
export async function readVideos(): Promise<Map<string, Video>> {
  const path = await fetchSource(manifestOf('mm-used'), 'videos');
  const rows: Record<string, string>[] = parse(await readFile(path), { columns: true, delimiter: ';', trim: true });
  return new Map(
    rows.map((row) => {
      const id = new URL(row.link).searchParams.get('v') as string;
      const trim = Number(row.startMin) * 60 + Number(row.startSec);
      return [row.id, { id, debate: row.id, path: homePath('downloads', 'www.youtube.com', id), trim }];
    }),
  );
}

interface NeededVideo {
  readonly id: string;
  readonly path: string;
  /** One video holds two debates. */
  readonly debates: readonly string[];
  readonly lastSecond: number;
}

async function neededVideos({ examples }: Corpus): Promise<NeededVideo[]> {
  const videos = Map.groupBy((await readVideos()).values(), ({ path }) => path);
  const spans = examples.flatMap(({ utterances }) => utterances[0].spans);
  return [...Map.groupBy(spans, ({ recording }) => recording)].map(([path, own]) => {
    const shown = videos.get(path) as Video[];
    const lastSecond = Math.max(...own.map(({ end }) => end ?? 0));
    return { id: shown[0].id, path, debates: shown.map(({ debate }) => debate), lastSecond };
  });
}

async function requireLength({ path, name }: Supplied, { lastSecond }: NeededVideo): Promise<void> {
  const seconds = await duration(path);
  if (seconds + SLACK_SECONDS >= lastSecond) return;
  const times = `lasts ${seconds.toFixed(1)} s, but its published times run to ${lastSecond.toFixed(1)} s`;
  throw new InputError(`${name} ${times}; it must be the whole video, untrimmed`);
}

async function fetchVideo(video: NeededVideo, dataset: string): Promise<void> {
  const [debate] = video.debates;
  try {
    await produce(video.path, async (folder) => {
      note(`fetching the recording of ${video.debates.join(' and ')}`);
      const path = await fetchSoundTrack(video.id, folder);
      await requireLength({ path, name: 'the video' }, video).catch(async (error) => {
        if (error instanceof InputError) await rm(path);
        throw error;
      });
      return path;
    });
  } catch (error) {
    if (error instanceof NoVideos || !(error instanceof Unavailable || error instanceof InputError)) throw error;
    const remedy = `save a copy as ${debate}.m4a (any format) and run \`mamkit download --dataset ${dataset} --from FILE\``;
    throw new Unavailable(`cannot get ${debate} from ${videoUrl(video.id)}: ${explain(error)}; ${remedy}`);
  }
}

/** By yt-dlp's own file names, by the debate's id, or as the Python toolkit keeps them. */
function isNamedFor(name: string, { id, debates }: NeededVideo): boolean {
  if (/\.(part|ytdl|json|txt|csv|vtt|srt|jpg|png|webp|description)$/i.test(name)) return false;
  const [file, folder] = name.split('/').reverse();
  const stem = file.replace(/\.\w+$/, '');
  return file.includes(id) || debates.includes(stem === 'full_audio' ? folder : stem);
}

/** The audio side of a corpus whose recordings are these videos. */
export function videoAudio(dataset: string, load: () => Promise<Corpus>): Pick<Loader, 'audio' | 'accept' | 'accepts'> {
  const needed = new Map<string, Promise<NeededVideo[]>>();
  const videos = (): Promise<NeededVideo[]> => {
    if (!needed.has(homePath())) needed.set(homePath(), load().then(neededVideos));
    return needed.get(homePath()) as Promise<NeededVideo[]>;
  };
  return {
    accepts: "its published files, and whole recordings named by debate (30_2004.m4a) or with their video's id",
    audio: async () =>
      (await videos()).map((video) => ({
        label: video.debates.join(' and '),
        present: existsSync(video.path),
        fetch: () => fetchVideo(video, dataset),
      })),
    async accept(file): Promise<string | null> {
      const video = (await videos()).find((one) => isNamedFor(file.name, one));
      if (video) await requireLength(file, video);
      return video?.path ?? null;
    },
  };
}
