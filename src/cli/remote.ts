import { DocsError } from '../support/errors.js';

/** Trimmed, because a secret mounted from a file often ends in a line break. */
export function environmentToken(): string | undefined {
  const token = process.env.DOCS_MCP_TOKEN?.trim();
  if (token && !/^[\x20-\x7e]+$/.test(token)) {
    throw new DocsError(
      'usage',
      "DOCS_MCP_TOKEN holds characters that can't go in a header. Use printable ASCII.",
    );
  }
  return token || undefined;
}

/** Checks a `--url` option. `local` are the folders and options given with it, which it has no use for. */
export function remoteUrl(given: string, local: readonly string[]): URL {
  if (local.length > 0) {
    throw new DocsError(
      'usage',
      `--url names a server that has its own folders and options. Leave out ${local[0]}.`,
    );
  }
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new DocsError(
      'usage',
      '--url needs an address such as http://127.0.0.1:3000/mcp, with no password in it.',
    );
  }
  if (url.pathname === '/') url.pathname = '/mcp';
  return url;
}
