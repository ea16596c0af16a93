import { TestEnvironment } from 'jest-environment-node';

const HOST_GLOBALS = [
  'ArrayBuffer',
  'Float32Array',
  'Float64Array',
  'Int8Array',
  'Int16Array',
  'Int32Array',
  'Uint8Array',
  'Uint16Array',
  'BigInt64Array',
];

/** ONNX Runtime's binding checks typed arrays against the host's constructors, not the sandbox's. */
export default class HostArraysEnvironment extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    for (const name of HOST_GLOBALS) this.global[name] = globalThis[name];
  }
}
