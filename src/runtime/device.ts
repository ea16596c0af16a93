export type Device = 'cpu' | `cuda:${number}`;

/** Where graphs run. */
export interface Compute {
  readonly device: Device;
  readonly threads: number;
}
