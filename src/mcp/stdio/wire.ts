import type { Readable, Writable } from 'node:stream';
import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/server';
import { stopping } from '../../support/errors.js';
import { cancelledId, isListenRequest, isRequest } from '../json-rpc.js';
import { Batch } from './batch.js';
import { LineReader, type ParsedLine } from './framing.js';

/** Each running request may hold a whole file in memory. */
const MAX_RUNNING = 12;
/** When none of them has finished for a while, more are let in, so that slow ones don't block quick ones. */
const MAX_RUNNING_WHEN_SLOW = 64;
const SLOW_STEP = 4;
const SLOW_MS = 100;
const MAX_WAITING = 10_000;

/**
 * A stdio transport with flow control: no work starts while the client is not reading,
 * and the end of stdin does not drop the requests that came before it.
 */
export class StdioWire implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** Called after each answer. */
  onanswered?: () => void;
  readonly #stdin: Readable;
  readonly #stdout: Writable;
  readonly #running = new Set<RequestId>();
  #waiting: JSONRPCMessage[] = [];
  #batches: Batch[] = [];
  // Keyed by content, so that a client that is not reading gets each notification only once.
  readonly #heldBack = new Map<string, JSONRPCMessage>();
  #slowTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(stdin: Readable, stdout: Writable) {
    this.#stdin = stdin;
    this.#stdout = stdout;
  }

  /** Whether every request so far has been answered, and the answers have left. */
  get isIdle(): boolean {
    const bufferedBytes = this.#stdin.readableLength + this.#stdout.writableLength;
    return bufferedBytes === 0 && this.#running.size === 0 && this.#waiting.length === 0;
  }

  async start(): Promise<void> {
    const reader = new LineReader();
    this.#stdout.on('drain', () => this.#onDrain());
    this.#stdout.on('error', () => void this.close());
    this.#stdin.on('data', (chunk: Buffer) => {
      for (const line of reader.read(chunk)) this.#receiveLine(line);
    });
    // First in line, so that whoever else hears of the end does not take the wire for idle.
    this.#stdin.prependOnceListener('end', () => this.#receiveLine(reader.rest()));
    this.#stdin.resume();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('method' in message) return this.#notify(message);
    if (message.id === undefined) this.#write(message);
    else this.#settle(message.id, message);
    this.onanswered?.();
  }

  /** Answers whatever is still open with an error, so that no client waits for a server that has gone. */
  refuseTheRest(): void {
    const error = { code: INTERNAL_ERROR, message: stopping().message };
    const ids = [...this.#running, ...this.#waiting.filter(isRequest).map(({ id }) => id)];
    this.#waiting = [];
    for (const id of ids) this.#settle(id, { jsonrpc: '2.0', id, error });
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.onclose?.();
  }

  #receiveLine(line: ParsedLine): void {
    if (line.isBatch) {
      this.#batches.push(new Batch(line));
      this.#writeCompleteBatches();
    } else {
      for (const error of line.errors) this.#write(error);
    }
    for (const message of line.messages) this.#receive(message);
  }

  #receive(message: JSONRPCMessage): void {
    const id = cancelledId(message);
    if (id !== undefined) {
      this.#waiting = this.#waiting.filter((other) => !isRequest(other) || other.id !== id);
      this.onmessage?.(message);
      return this.#settle(id, undefined);
    }
    this.#waiting.push(message);
    if (this.#waiting.length > MAX_WAITING) this.#stdin.pause();
    this.#admit(MAX_RUNNING);
  }

  /** Sends a request's answer, unless it was cancelled, and gives its slot to the next one. */
  #settle(id: RequestId, answer: JSONRPCMessage | undefined): void {
    const batch = this.#batches.find((candidate) => candidate.waitsFor(id));
    if (batch) {
      batch.settle(id, answer);
      this.#writeCompleteBatches();
    } else if (answer) this.#write(answer);
    this.#running.delete(id);
    this.#slowTimer?.refresh();
    this.#admit(MAX_RUNNING);
  }

  #admit(most: number): void {
    while (this.#running.size < most && !this.#stdout.writableNeedDrain) {
      const message = this.#waiting.shift();
      if (!message) return void this.#stdin.resume();
      // Listen requests don't count toward the concurrency limit.
      if (isRequest(message) && !isListenRequest(message)) this.#running.add(message.id);
      this.onmessage?.(message);
    }
    if (this.#waiting.length === 0 || this.#stdout.writableNeedDrain) return;
    this.#slowTimer ??= setTimeout(() => {
      this.#slowTimer = undefined;
      this.#admit(Math.min(MAX_RUNNING_WHEN_SLOW, this.#running.size + SLOW_STEP));
    }, SLOW_MS);
  }

  #notify(notification: JSONRPCMessage & { method: string }): void {
    if (!this.#stdout.writableNeedDrain) return this.#write(notification);
    // Held back, progress could arrive after its request's answer.
    if (notification.method === 'notifications/progress') return;
    this.#heldBack.set(JSON.stringify(notification), notification);
  }

  #writeCompleteBatches(): void {
    for (const { isComplete, answers } of this.#batches) {
      if (isComplete && answers.length > 0) this.#write(answers);
    }
    this.#batches = this.#batches.filter(({ isComplete }) => !isComplete);
  }

  #write(message: JSONRPCMessage | JSONRPCMessage[]): void {
    if (!this.#isClosed) this.#stdout.write(`${JSON.stringify(message)}\n`);
  }

  #onDrain(): void {
    for (const message of this.#heldBack.values()) this.#write(message);
    this.#heldBack.clear();
    this.#admit(MAX_RUNNING);
  }
}
