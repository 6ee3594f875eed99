import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/server';
import { isRequest } from '../json-rpc.js';
import type { ParsedLine } from './framing.js';

/** Collects the answers to a batch, which revision 2025-03-26 allows, so that they go out as one array. */
export class Batch {
  readonly answers: JSONRPCMessage[];
  readonly #unanswered: Set<RequestId>;

  constructor({ messages, errors }: ParsedLine) {
    this.answers = [...errors];
    this.#unanswered = new Set(messages.filter(isRequest).map(({ id }) => id));
  }

  get isComplete(): boolean {
    return this.#unanswered.size === 0;
  }

  waitsFor(id: RequestId): boolean {
    return this.#unanswered.has(id);
  }

  /** A cancelled request has no answer. */
  settle(id: RequestId, answer: JSONRPCMessage | undefined): void {
    this.#unanswered.delete(id);
    if (answer) this.answers.push(answer);
  }
}
