// The model's runtime. It is an optional peer dependency, so the little that is used of it is typed here.
import { createRequire } from 'node:module';

interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

export interface Network {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  run(inputs: Record<string, unknown>): Promise<Record<string, Tensor>>;
}

interface Runtime {
  Tensor: new (type: 'int64', data: BigInt64Array, dims: number[]) => unknown;
  InferenceSession: { create(path: string, options: object): Promise<Network> };
}

const PACKAGE = 'onnxruntime-node';
/** The last version for Intel Macs. Its install script would only fetch GPU libraries. */
export const INSTALL_COMMAND = `npm install --ignore-scripts ${PACKAGE}@1.23.2`;

const load = createRequire(import.meta.url);

export function isRuntimeInstalled(): boolean {
  try {
    return Boolean(load.resolve(PACKAGE));
  } catch {
    return false;
  }
}

export function loadRuntime(): Runtime {
  return load(PACKAGE) as Runtime;
}

/** Newer versions report their use to Microsoft. Only what the main thread sets reaches native code. */
export function turnOffRuntimeTelemetry(): void {
  process.env.ORT_DISABLE_TELEMETRY = '1';
}
