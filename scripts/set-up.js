// Readies a clone: packages, ffmpeg and the build, each only where it is missing or out of date.
// It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FFMPEG_INSTALLERS = [
  { root: true, steps: ['apt-get update -qq', 'apt-get install -qq -y --no-install-recommends ffmpeg'] },
  { root: true, steps: ['dnf install -y ffmpeg-free'] },
  { root: true, steps: ['pacman -S --noconfirm ffmpeg'] },
  { root: true, steps: ['apk add ffmpeg'] },
  { root: false, steps: ['brew install ffmpeg'] },
  { root: false, steps: ['winget install --id Gyan.FFmpeg'] },
];

/** @type {(program: string) => boolean} */
const exists = (program) => !spawnSync(program, ['--version']).error;

/**
 * Standard output is kept for the results that follow.
 * @type {(command: string) => boolean}
 */
function run(command) {
  console.error(`set-up: ${command}`);
  return spawnSync(command, { shell: true, stdio: ['inherit', 2, 2] }).status === 0;
}

/** @type {(message: string) => never} */
function stop(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function checkNode() {
  const { node } = process.versions;
  if (Number.parseInt(node, 10) < 26) stop(`Node ${node} is too old; use 26 or newer`);
}

function installPackages() {
  /** @type {(path: string) => Record<string, { version: string, optional?: boolean }>} */
  const packagesIn = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {});
  const installed = packagesIn('node_modules/.package-lock.json');
  const current = Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
  if (!current && !run('npm ci --include=dev --ignore-scripts --no-audit --no-fund'))
    stop('`npm ci` failed; see above');
}

function installFfmpeg() {
  if (exists(process.env.FFMPEG_PATH || 'ffmpeg')) return;
  const installer = FFMPEG_INSTALLERS.find(({ steps }) => exists(steps[0].split(' ')[0]));
  const prefix = installer?.root ? `${process.getuid?.() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive ` : '';
  if (!installer?.steps.every((step) => run(prefix + step))) {
    stop('could not install ffmpeg; without root, try `conda install -c conda-forge ffmpeg`, then repeat the command');
  }
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
checkNode();
installPackages();
installFfmpeg();
if (!run('npm run --silent build')) stop('the build failed; see above');
