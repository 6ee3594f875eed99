import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv6 } from 'node:net';
import {
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from '@modelcontextprotocol/server';
import { DocsError } from '../../support/errors.js';
import { quote } from '../../support/format.js';
import { isLoopback } from '../../support/hosts.js';

export interface HttpOptions {
  readonly host: string;
  readonly port: number;
  readonly allowHost: readonly string[];
  readonly token: string | undefined;
}

/** Decides who may talk to `/mcp`: returns a refusal, or nothing. */
export function createGuard({
  host,
  allowHost,
  token,
}: HttpOptions): (headers: IncomingHttpHeaders) => Response | undefined {
  if (!token && !isLoopback(hostnameOf(host))) {
    throw new DocsError(
      'usage',
      `--host ${host} would let other machines read your documents. Set DOCS_MCP_TOKEN to a long random token first.`,
    );
  }
  const bound = ['0.0.0.0', '::'].includes(host) ? [] : [host];
  const allowed = [...localhostAllowedHostnames(), ...[...bound, ...allowHost].map(hostnameOf)];
  // Digests have equal lengths, so the comparison reveals nothing, not even the token's length.
  const expected = token && digest(token);

  return (headers) => {
    if (!validateHostHeader(headers.host, allowed).ok || !validateOriginHeader(headers.origin, allowed).ok) {
      return refusal(
        403,
        'This Host or Origin is not allowed. Start docs-mcp with --allow-host and that name.',
      );
    }
    const presented = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
    if (!expected || timingSafeEqual(digest(presented), expected)) return undefined;
    return refusal(
      401,
      'The token is missing or wrong. Send "Authorization: Bearer" with the server\'s DOCS_MCP_TOKEN.',
      {
        'WWW-Authenticate': 'Bearer realm="docs-mcp"',
      },
    );
  };
}

export function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status, headers });
}

/** As it stands in a URL: in lower case, without a port, and in brackets if IPv6. */
export function hostnameOf(name: string): string {
  const url = name.includes('://') ? name : `http://${isIPv6(name) ? `[${name}]` : name}`;
  if (URL.canParse(url) && !name.includes('*')) return new URL(url).hostname;
  throw new DocsError('usage', `${quote(name)} is not a host name. Give one such as docs.example.com.`);
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
