import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../base/errors.ts';
import { note } from '../../base/log.ts';
import { Setback } from './client.ts';

/** With pauses that double, these outlast a restart of a few seconds, half a minute of errors, and a minute's limit. */
const ATTEMPTS: Record<Setback['kind'], number> = { connection: 4, server: 7, limit: 10 };
const FIRST_PAUSE_SECONDS = 0.5;
const LONGEST_OWN_PAUSE_SECONDS = 60;
const LONGEST_PAUSE_SECONDS = 600;

/** Spaces the starts of requests that run in parallel, and holds them all back when one meets a limit. */
export class Pace {
  #next = 0;
  #successes = 0;

  constructor(
    private readonly perMinute: number,
    private readonly stopped: AbortSignal,
  ) {}

  /** Resolves when a request may start, after taking that place if `isTaken`. */
  async #turn(isTaken: boolean): Promise<void> {
    while (performance.now() < this.#next) await this.#sleep(this.#next - performance.now());
    this.stopped.throwIfAborted();
    if (isTaken) this.#next = performance.now() + 60_000 / this.perMinute;
  }

  #sleep(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.stopped });
  }

  /** Waits until another process may start its requests. */
  rest(): Promise<void> {
    return this.#turn(false);
  }

  /** Repeats `attempt` after each `Setback`. */
  async send<T>(attempt: () => Promise<T>): Promise<T> {
    for (let [failures, seen] = [0, this.#successes]; ;) {
      await this.#turn(true);
      try {
        const result = await attempt();
        this.#successes++;
        return result;
      } catch (error) {
        if (!(error instanceof Setback)) throw error;
        // A limit that lets others through is only slow.
        if (error.kind === 'limit' && this.#successes > seen) [failures, seen] = [0, this.#successes];
        const seconds = error.seconds ?? Math.min(FIRST_PAUSE_SECONDS * 2 ** failures, LONGEST_OWN_PAUSE_SECONDS);
        const [wait, remedy] = [`${Math.ceil(seconds)} s`, 'the answers so far are kept, so repeat the command later'];
        if (++failures >= ATTEMPTS[error.kind]) throw new Failure(`${error.message}, ${failures} times; ${remedy}`);
        if (seconds > LONGEST_PAUSE_SECONDS)
          throw new Failure(`${error.message}, and asks for a wait of ${wait}; ${remedy}`);
        if (seconds > 5 && performance.now() >= this.#next) note(`${error.message}; trying again in ${wait}`);
        if (error.kind === 'limit') this.#next = Math.max(this.#next, performance.now() + seconds * 1000);
        else await this.#sleep(seconds * 1000);
      }
    }
  }
}
