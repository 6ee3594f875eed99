import type { IncomingHttpHeaders } from 'node:http';
import { requestIdOf } from '../json-rpc.js';

const FIRST_REVISION_WITHOUT_NULL_IDS = '2026-07-28';

export function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status, headers });
}

/**
 * Refusals, ours and the SDK's, say `id: null` as JSON-RPC does. Newer revisions of MCP forbid that:
 * there they carry the request's id, or none.
 */
export async function fitToRevision(
  response: Response,
  requestHeaders: IncomingHttpHeaders,
  requestBody?: unknown,
): Promise<Response> {
  const revision = String(requestHeaders['mcp-protocol-version'] ?? '');
  const isJson = response.headers.get('content-type')?.startsWith('application/json');
  if (response.ok || !isJson || revision < FIRST_REVISION_WITHOUT_NULL_IDS) return response;
  const message = (await response.json()) as { id?: unknown };
  const { status, headers } = response;
  return Response.json({ ...message, id: message.id ?? requestIdOf(requestBody) }, { status, headers });
}
