import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { createSync } from 'tar';
import { mamkit } from '../support/cli.ts';
import { written } from '../support/corpus.ts';
import { realData, scratch } from '../support/folders.ts';

const download = (env, ...args) =>
  mamkit(['download', '--quiet', '--dataset', ...args], { env: { MAMKIT_MIRROR: realData('mirror'), ...env } });

/** Small whatever its length. */
function silence(seconds, name) {
  const path = join(scratch(), name);
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    'anullsrc=r=100:cl=mono',
    '-t',
    seconds,
    '-c:a',
    'pcm_u8',
    '-f',
    'wav',
    path,
  ]);
  return path;
}

describe('videos', () => {
  test('a dead one and a short one are named, lose no other, and can be supplied', async () => {
    const [whole, short] = [silence('9000', '30_2004.wav'), silence('60', '5_1976.wav')];
    const program = written({
      'yt-dlp': `#!/bin/sh
case "$*" in *--verbose*) echo '[debug] yt-dlp version stable@2025.06.30' >&2; exit 2;; esac
for argument; do [ "$previous" = -o ] && output="\${argument%.*}.wav"; previous="$argument"; done
echo "$argument" >> "$0.log"
echo "WARNING: [youtube] \${argument#*=}: n challenge solving failed" >&2
case "$argument" in
  *_hEeMvhcNlE) echo 'ERROR: [youtube] _hEeMvhcNlE: Video unavailable' >&2; exit 1;;
  *xdQK78l3Xhc) cp '${short}' "$output";;
  *) cp '${whole}' "$output";;
esac
`,
    });
    chmodSync(program, 0o755);
    const env = { MAMKIT_HOME: scratch(), PATH: dirname(program) + delimiter + process.env.PATH };
    // Every other file comes from the mirror here, so that the next command needs nothing but yt-dlp.
    expect((await download(env, 'mm-used', '--offline', '--audio')).stderr).toMatch(/^error: --offline forbids/);

    const first = await download(env, 'mm-used', '--audio');
    expect(first.code).toBe(1);
    expect(first.stderr).toMatch(/cannot get 30_2004 .*Video unavailable.*--from FILE/);
    expect(first.stderr).toMatch(/yt-dlp: \[youtube\] n challenge solving failed\n.*lacks a supported JavaScript/);
    expect(first.stderr).toMatch(/cannot get 5_1976 .*lasts 60\.0 s, but its published times run to \d{4}/);
    expect(first.stderr).toMatch(/error: 2 of 37 recordings are missing: 30_2004, 5_1976/);
    expect(readdirSync(join(env.MAMKIT_HOME, 'downloads/www.youtube.com'))).toHaveLength(35);

    const refused = await download(env, 'mm-used', '--from', short);
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/5_1976\.wav lasts 60\.0 s/)]);
    const last = await download(
      env,
      'mm-used',
      '--audio',
      '--from',
      whole,
      silence('9000', 'Debate [xdQK78l3Xhc].webm'),
    );
    expect([last.code, last.stdout]).toEqual([0, expect.stringContaining('asd: 26781 examples, 26781 with audio')]);
    expect(readFileSync(`${program}.log`, 'utf8').trim().split('\n')).toHaveLength(37);

    const fallacy = await download(env, 'mm-used-fallacy', '--offline', '--audio');
    expect([fallacy.code, fallacy.stdout]).toEqual([0, expect.stringContaining('1057 with audio')]);
  });
});

test('a corpus whose files lie in two repositories is taken from a copy of each, without the network', async () => {
  const copies = ['federicoruggeri', 'nlp-unibo'].map((owner) => realData('mirror/raw.githubusercontent.com', owner));
  const env = { MAMKIT_HOME: scratch(), MAMKIT_MIRROR: '' };
  const { code, stdout } = await download(env, 'mm-used-fallacy', '--offline', '--from', ...copies);
  expect([code, stdout]).toEqual([0, expect.stringContaining('afc: 1057 examples')]);
});

describe('the archive of uk-debates', () => {
  const source = scratch();
  mkdirSync(join(source, 'dataset'));
  for (const name of readdirSync(realData('samples/ukdebates/dataset'))) {
    writeFileSync(join(source, 'dataset', name), readFileSync(realData('samples/ukdebates/dataset', name)));
  }
  for (const [speaker, count] of Object.entries({ Cameron: 122, Clegg: 104, Miliband: 160 })) {
    mkdirSync(join(source, 'dataset/audio', speaker), { recursive: true });
    for (let n = 1; n <= count; n++)
      writeFileSync(join(source, 'dataset/audio', speaker, `${n}.wav`), `${speaker} ${n}`);
  }
  const archive = join(scratch(), 'dataset_aaai2016.tgz');
  createSync({ file: archive, cwd: source, gzip: true }, ['dataset']);

  test('is taken by hand, whole', async () => {
    const { code, stdout } = await download(
      { MAMKIT_HOME: scratch() },
      'uk-debates',
      '--offline',
      '--audio',
      '--from',
      archive,
    );
    expect([code, stdout]).toEqual([0, expect.stringContaining('asd: 386 examples, 386 with audio')]);
  });

  test('is not kept when it arrives damaged', async () => {
    const name = 'argumentationmining.disi.unibo.it/dataset_aaai2016.tgz';
    const env = { MAMKIT_HOME: scratch() };
    const through = (content) => ({ ...env, MAMKIT_MIRROR: dirname(dirname(written({ [name]: content }))) });
    await download(env, 'uk-debates', '--offline');
    const damaged = await download(through(readFileSync(archive).subarray(0, 9000)), 'uk-debates', '--offline');
    expect([damaged.code, damaged.stderr]).toEqual([
      1,
      expect.stringMatching(/^error: .* is not the published corpus.*\n$/),
    ]);
    const { code, stdout } = await download(through(readFileSync(archive)), 'uk-debates', '--offline');
    expect([code, stdout]).toEqual([0, expect.stringContaining('386 with audio')]);
  });
});

test('--from refuses a changed copy of a pinned file, and a file of no use', async () => {
  const env = { MAMKIT_HOME: scratch() };
  const changed = await download(env, 'mm-used', '--offline', '--from', written({ 'dictionary.csv': 'id;link\n' }));
  expect([changed.code, changed.stderr]).toEqual([
    2,
    expect.stringMatching(/dictionary\.csv is not the published file/),
  ]);
  const useless = await download(env, 'mm-used', '--offline', '--from', written({ 'notes.txt': 'x' }));
  expect([useless.code, useless.stderr]).toEqual([2, expect.stringMatching(/holds nothing of mm-used; --from takes/)]);
});
