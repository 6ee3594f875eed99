// The model's runtime. It is an optional peer dependency, so the little that is used of it is typed here.
import { createRequire } from 'node:module';

interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

export interface Network {
  readonly inputNames: readonly string[];
  run(inputs: Record<string, unknown>): Promise<Record<string, Tensor>>;
}

interface Runtime {
  Tensor: new (type: 'int64', data: BigInt64Array, dims: number[]) => unknown;
  InferenceSession: { create(path: string, options: object): Promise<Network> };
}

const PACKAGE = 'onnxruntime-node';
/**
 * This version runs on Intel Macs too, and has no code that uploads anything. Its install script would only fetch
 * GPU libraries. Without --save-prod, npm installs nothing in a clone, where this is an optional peer.
 */
const INSTALL_COMMAND = `npm install --save-prod --ignore-scripts ${PACKAGE}@1.23.2`;
export const RUNTIME_ADVICE = `--semantic needs the model's runtime. Run "${INSTALL_COMMAND}" where docs-mcp is installed, with -g if that is global.`;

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
