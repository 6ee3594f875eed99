import {
  INVALID_REQUEST,
  type JSONRPCErrorResponse,
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
} from '@modelcontextprotocol/server';
import { MIB } from '../../support/format.js';
import { requestIdOf } from '../json-rpc.js';

/** The same limits as the SDK's own transports have. */
const MAX_LINE_BYTES = 10 * MIB;
const MAX_BATCH = 100;
const NEWLINE = 0x0a;

/** What one line of stdin held. */
export interface ParsedLine {
  readonly isBatch: boolean;
  readonly messages: JSONRPCMessage[];
  /** The answers to whatever was not a valid message. */
  readonly errors: JSONRPCErrorResponse[];
}

/** Turns the chunks of stdin into messages. The SDK's reader drops what it can't parse without a word. */
export class LineReader {
  #pieces: Buffer[] = [];
  #bytes = 0;

  *read(chunk: Buffer): Generator<ParsedLine> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#keep(chunk.subarray(start, end));
      start = end + 1;
      yield this.#finishLine();
    }
    this.#keep(chunk.subarray(start));
  }

  /** What follows the last line break, once no more will come. */
  rest(): ParsedLine {
    return this.#finishLine();
  }

  #keep(piece: Buffer): void {
    this.#bytes += piece.length;
    if (this.#bytes <= MAX_LINE_BYTES) this.#pieces.push(piece);
  }

  #finishLine(): ParsedLine {
    const isTooLong = this.#bytes > MAX_LINE_BYTES;
    const line = Buffer.concat(this.#pieces);
    this.#pieces = [];
    this.#bytes = 0;
    if (isTooLong)
      return refused(INVALID_REQUEST, 'The message is over the limit of 10 MiB. Send a shorter one.');
    return parseLine(line.toString().trim());
  }
}

function parseLine(line: string): ParsedLine {
  if (line === '') return { isBatch: false, messages: [], errors: [] };
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    return refused(PARSE_ERROR, 'The line is not JSON. Send one JSON-RPC message on each line.');
  }
  const values: unknown[] = Array.isArray(json) ? json : [json];
  if (values.length === 0 || values.length > MAX_BATCH) {
    return refused(
      INVALID_REQUEST,
      `A batch must hold from 1 to ${MAX_BATCH} messages. Send them one by one.`,
    );
  }
  const parsed: ParsedLine = { isBatch: Array.isArray(json), messages: [], errors: [] };
  for (const value of values) {
    try {
      parsed.messages.push(parseJSONRPCMessage(value));
    } catch {
      const message =
        'This is not a JSON-RPC request. Send "jsonrpc": "2.0", a "method", a string or whole number as "id", and "params" as an object or not at all.';
      parsed.errors.push({
        jsonrpc: '2.0',
        id: requestIdOf(value),
        error: { code: INVALID_REQUEST, message },
      });
    }
  }
  return parsed;
}

/** An unknown id is left out rather than null, which MCP's schema forbids. */
function refused(code: number, message: string): ParsedLine {
  return { isBatch: false, messages: [], errors: [{ jsonrpc: '2.0', error: { code, message } }] };
}
