import { PassThrough, type Readable, type Writable } from 'node:stream';
import type {
  JSONRPCMessage,
  JSONRPCRequest,
  RequestId,
  Result,
  Transport,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { stopping } from '../../support/errors.js';
import { ListenedUris } from '../subscriptions.js';

/** Each request in hand may hold a whole file in memory. */
const MAX_IN_HAND = 12;
/** When none of them has finished for a while, more are let in, so that slow ones don't block quick ones. */
const MAX_IN_HAND_WHEN_SLOW = 64;
const SLOW_STEP = 4;
const SLOW_MS = 100;
const MAX_WAITING = 10_000;

/**
 * The SDK's stdio transport with flow control: no work starts while the client is not reading,
 * and the end of stdin does not drop the requests that came before it.
 */
export class StdioWire implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** Called after each answer. */
  onanswered?: () => void;
  /** May answer a request itself. What it declines, or fails at, goes to the SDK. */
  shortcut?: (request: JSONRPCRequest) => Promise<Result> | undefined;
  /** Listen requests that name resources wait for this. */
  beforeListening = (): Promise<void> => Promise.resolve();
  readonly listened = new ListenedUris();
  readonly #stdin: Readable;
  readonly #stdout: Writable;
  readonly #input = new PassThrough();
  readonly #inner: StdioServerTransport;
  readonly #inHand = new Set<RequestId>();
  #waiting: JSONRPCMessage[] = [];
  // Keyed by content, so that a client that is not reading is owed each notification only once.
  readonly #owed = new Map<string, JSONRPCMessage>();
  #slowTimer: NodeJS.Timeout | undefined;

  constructor(stdin: Readable, stdout: Writable) {
    this.#stdin = stdin;
    this.#stdout = stdout.setMaxListeners(0);
    this.#inner = new StdioServerTransport(this.#input, stdout);
  }

  /** Whether every request so far has been answered, and the answers have left. */
  get isIdle(): boolean {
    const isEmpty =
      this.#input.readableLength + this.#input.writableLength + this.#stdout.writableLength === 0;
    return isEmpty && this.#inHand.size + this.#waiting.length === 0;
  }

  async start(): Promise<void> {
    this.#inner.onmessage = (message) => this.#receive(message);
    this.#inner.onerror = (error) => this.onerror?.(error);
    this.#inner.onclose = () => this.onclose?.();
    this.#stdout.on('drain', () => this.#onDrain());
    await this.#inner.start();
    this.#stdin.pipe(this.#input, { end: false });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('method' in message) {
      if (!this.#stdout.writableNeedDrain) return this.#inner.send(message);
      return void this.#owed.set(JSON.stringify(message), message);
    }
    const sent = this.#inner.send(message);
    if (message.id !== undefined) this.#settle(message.id);
    this.onanswered?.();
    await sent;
  }

  /** Answers whatever is still open with an error, so that no client waits for a server that has gone. */
  refuseTheRest(): void {
    const error = { code: -32603, message: stopping().message };
    const ids = [...this.#inHand, ...this.#waiting.filter(isRequest).map(({ id }) => id)];
    this.#waiting = [];
    for (const id of ids) this.send({ jsonrpc: '2.0', id, error }).catch(() => {});
  }

  close(): Promise<void> {
    return this.#inner.close();
  }

  #receive(message: JSONRPCMessage): void {
    if ('method' in message && message.method === 'notifications/cancelled') {
      const id = message.params?.requestId as RequestId;
      this.#waiting = this.#waiting.filter((other) => !isRequest(other) || other.id !== id);
      this.onmessage?.(message);
      return this.#settle(id);
    }
    if (this.#waiting.push(message) > MAX_WAITING) this.#input.pause();
    this.#admit(MAX_IN_HAND);
  }

  #settle(id: RequestId): void {
    this.#inHand.delete(id);
    this.listened.forget(id);
    this.#slowTimer?.refresh();
    this.#admit(MAX_IN_HAND);
  }

  #admit(most: number): void {
    while (this.#inHand.size < most && !this.#stdout.writableNeedDrain) {
      const message = this.#waiting.shift();
      if (!message) return void this.#input.resume();
      if (!isRequest(message)) this.onmessage?.(message);
      else if (this.listened.note(message.id, message)) this.#listen(message);
      else this.#take(message);
    }
    if (this.#waiting.length === 0 || this.#stdout.writableNeedDrain) return;
    this.#slowTimer ??= setTimeout(() => {
      this.#slowTimer = undefined;
      this.#admit(Math.min(MAX_IN_HAND_WHEN_SLOW, this.#inHand.size + SLOW_STEP));
    }, SLOW_MS);
  }

  /** It stays open for as long as the client listens, so it is never in hand. */
  #listen(request: JSONRPCRequest): void {
    if (!this.listened.has(request.id)) return this.onmessage?.(request);
    void this.beforeListening().then(() => this.listened.has(request.id) && this.onmessage?.(request));
  }

  #take(request: JSONRPCRequest): void {
    const { id } = request;
    this.#inHand.add(id);
    const answer = this.shortcut?.(request);
    if (!answer) return this.onmessage?.(request);
    // Cancelled requests are no longer in hand.
    answer
      .then(
        (result) => (this.#inHand.has(id) ? this.send({ jsonrpc: '2.0', id, result }) : undefined),
        () => (this.#inHand.has(id) ? this.onmessage?.(request) : undefined),
      )
      .catch(() => {});
  }

  #onDrain(): void {
    const owed = [...this.#owed.values()];
    this.#owed.clear();
    for (const message of owed) this.#inner.send(message).catch(() => {});
    this.#admit(MAX_IN_HAND);
  }
}

function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return 'method' in message && 'id' in message;
}
