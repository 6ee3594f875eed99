import type { JSONRPCMessage, JSONRPCRequest, RequestId } from '@modelcontextprotocol/server';

export function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return 'method' in message && 'id' in message;
}

/** The id of something that may not be a valid request, if it has one that an answer can carry. */
export function requestIdOf(value: unknown): RequestId | undefined {
  const { id } = (value ?? {}) as { id?: unknown };
  return typeof id === 'string' || Number.isSafeInteger(id) ? (id as RequestId) : undefined;
}
