import stringWidth from 'string-width';
import { total } from '../../base/lists.ts';
import { formatDuration, isAnimated, note, printable, showLines } from '../../base/log.ts';
import { type Job, labelOf } from '../plan/jobs.ts';

const COLUMNS = 80;
const MILLISECONDS_BETWEEN_FRAMES = 200;
const MILLISECONDS_BETWEEN_LOG_LINES = 10_000;
/** Some work reports nothing: predicting, or fitting a classical model. After this long, the last estimate is stale. */
const MILLISECONDS_OF_SILENCE = 60_000;
/** Of a run's name, however long its detail is. */
const FEWEST_COLUMNS = 20;

/** How far the runs of a command are. Call `stop` in a `finally`. */
export interface Board {
  start(job: Job): void;
  update(job: Job, fraction: number, detail: string): void;
  finish(job: Job, hasFailed: boolean): void;
  stop(): void;
}

interface Row {
  readonly began: number;
  /** Its first report. The pace is measured from here, since a run may have resumed, and loading is done by then. */
  first?: { readonly time: number; readonly fraction: number };
  fraction: number;
  detail: string;
  secondsLeft?: number;
  reported: number;
  logged: number;
}

function shortened(text: string, columns: number, kept: 'start' | 'end'): string {
  if (stringWidth(text) <= columns) return text;
  const characters = kept === 'start' ? [...text].slice(0, columns) : [...text].slice(-columns);
  while (characters.length && stringWidth(characters.join('')) >= columns)
    characters.splice(kept === 'start' ? -1 : 0, 1);
  return kept === 'start' ? `${characters.join('')}…` : `…${characters.join('')}`;
}

/** A name loses its start, since runs differ in their recipe, seed and fold. */
export function lineOf(label: string, detail: string, time: string, columns = COLUMNS): string {
  const [name, own] = [label, detail].map((text) => printable(text).replaceAll('\n', ' '));
  const state = [shortened(own, COLUMNS - FEWEST_COLUMNS - time.length - 3, 'start'), time].filter(Boolean).join(' ');
  const room = Math.max(FEWEST_COLUMNS, columns - stringWidth(state) - 2);
  return shortened(`${shortened(name, room, 'end')}: ${state}`, columns, 'start');
}

function isSilent({ reported }: Row): boolean {
  return performance.now() - reported >= MILLISECONDS_OF_SILENCE;
}

function timeOf(row: Row): string {
  if (isSilent(row)) return `${formatDuration((performance.now() - row.began) / 1000)} so far`;
  return row.secondsLeft === undefined ? '' : `${formatDuration(row.secondsLeft)} left`;
}

/** On a terminal, a line for each run that is going. In a log, such a line now and then, and when the run ends. */
export function openBoard(jobs: readonly Job[]): Board {
  const rows = new Map<Job, Row>();
  const weight = ({ needs }: Job): number => 1 + needs.work;
  const whole = total(jobs.map(weight));
  const finished = { runs: 0, weight: 0 };
  let summarised = performance.now();

  const summary = (): string => {
    const done = finished.weight + total(Array.from(rows, ([job, { fraction }]) => fraction * weight(job)));
    return `training: ${finished.runs} of ${jobs.length} runs done, ${Math.floor((100 * done) / whole)}% of the work`;
  };
  const draw = (): void => {
    const columns = Math.min(COLUMNS, (process.stderr.columns || COLUMNS) - 1);
    const lines = Array.from(rows, ([job, row]) => lineOf(labelOf(job), row.detail, timeOf(row), columns));
    showLines(jobs.length > 1 ? [shortened(summary(), columns, 'start'), ...lines] : lines);
  };
  const log = (job: Job, row: Row, gap: number): void => {
    if (performance.now() - row.logged < gap) return;
    row.logged = performance.now();
    note(lineOf(labelOf(job), row.detail, timeOf(row)));
  };
  const logSilent = (): void => {
    for (const [job, row] of rows) if (isSilent(row)) log(job, row, MILLISECONDS_OF_SILENCE);
  };
  const animated = isAnimated();
  const frames = setInterval(animated ? draw : logSilent, MILLISECONDS_BETWEEN_FRAMES);

  return {
    start(job): void {
      const began = performance.now();
      rows.set(job, { began, reported: began, logged: began, fraction: 0, detail: 'working' });
    },
    update(job, fraction, detail): void {
      const [row, time] = [rows.get(job) as Row, performance.now()];
      row.first ??= { time, fraction };
      Object.assign(row, { fraction, detail, reported: time });
      const gained = fraction - row.first.fraction;
      if (gained > 0) row.secondsLeft = ((1 - fraction) * (time - row.first.time)) / gained / 1000;
      if (!animated) log(job, row, MILLISECONDS_BETWEEN_LOG_LINES);
    },
    finish(job, hasFailed): void {
      const [{ began, first, detail }, time] = [rows.get(job) as Row, performance.now()];
      rows.delete(job);
      finished.runs++;
      finished.weight += weight(job);
      if (animated) return;
      if (first && !hasFailed) note(lineOf(labelOf(job), detail, `took ${formatDuration((time - began) / 1000)}`));
      if (finished.runs === jobs.length || time - summarised < MILLISECONDS_BETWEEN_LOG_LINES) return;
      summarised = time;
      note(summary());
    },
    stop(): void {
      clearInterval(frames);
      if (animated) showLines([]);
    },
  };
}
