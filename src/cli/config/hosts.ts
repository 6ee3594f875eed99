import type { HostName } from './host-names.js';
import { launchWithNpx } from './launcher.js';

export type Entry = Record<string, unknown>;

export interface Host {
  /** Completes "Merge this into …". */
  readonly where: string;
  readonly wrapperKey: string;
  readonly isToml?: boolean;
  /** Options this host needs, unless the user gave them. */
  readonly needs?: Readonly<Record<string, string>>;
  readonly localFields?: Entry;
  remote(url: string, needsToken: boolean): Entry;
}

/** The token itself is never printed: these files get committed and shared. */
export const TOKEN_PLACEHOLDER = 'PASTE_THE_TOKEN_HERE';

function bearer(needsToken: boolean, token: string): Entry {
  return needsToken ? { headers: { Authorization: `Bearer ${token}` } } : {};
}

export const HOSTS: Record<HostName, Host> = {
  'claude-code': {
    where: ".mcp.json in your project's root",
    wrapperKey: 'mcpServers',
    remote: (url, needsToken) => ({ type: 'http', url, ...bearer(needsToken, '${DOCS_MCP_TOKEN}') }),
  },
  'claude-desktop': {
    where: 'claude_desktop_config.json (Settings > Developer > Edit Config), then restart Claude',
    wrapperKey: 'mcpServers',
    // That file takes only commands, so a remote server needs the mcp-remote bridge.
    remote: (url, needsToken) => {
      const { env, ...launch } = launchWithNpx([
        'mcp-remote',
        url,
        ...(url.startsWith('http:') ? ['--allow-http'] : []),
        ...(needsToken ? ['--header', 'Authorization:${AUTHORIZATION}'] : []),
      ]);
      return {
        ...launch,
        env: { ...env, ...(needsToken && { AUTHORIZATION: `Bearer ${TOKEN_PLACEHOLDER}` }) },
      };
    },
  },
  vscode: {
    where: '.vscode/mcp.json in your workspace',
    wrapperKey: 'servers',
    localFields: { type: 'stdio' },
    remote: (url, needsToken) => ({ type: 'http', url, ...bearer(needsToken, '${env:DOCS_MCP_TOKEN}') }),
  },
  cursor: {
    where: '.cursor/mcp.json in your project, or ~/.cursor/mcp.json for all projects',
    wrapperKey: 'mcpServers',
    remote: (url, needsToken) => ({ url, ...bearer(needsToken, '${env:DOCS_MCP_TOKEN}') }),
  },
  codex: {
    where: '~/.codex/config.toml',
    wrapperKey: 'mcp_servers',
    isToml: true,
    // Codex drops a listing of more than 1,024 entries.
    needs: { '--max-listed': '1000' },
    remote: (url, needsToken) => ({ url, ...(needsToken && { bearer_token_env_var: 'DOCS_MCP_TOKEN' }) }),
  },
  gemini: {
    where: '.gemini/settings.json in your project, or ~/.gemini/settings.json for all projects',
    wrapperKey: 'mcpServers',
    remote: (url, needsToken) => ({ httpUrl: url, ...bearer(needsToken, '${DOCS_MCP_TOKEN}') }),
  },
  zed: {
    where: "Zed's settings.json",
    wrapperKey: 'context_servers',
    remote: (url, needsToken) => ({ url, ...bearer(needsToken, TOKEN_PLACEHOLDER) }),
  },
  cline: {
    where: 'cline_mcp_settings.json (MCP Servers > Configure)',
    wrapperKey: 'mcpServers',
    // Cline cuts results at 8,000 characters, and gives a server 3 s to start unless told otherwise.
    needs: { '--max-chars': '8000' },
    localFields: { timeout: 60 },
    remote: (url, needsToken) => ({
      type: 'streamableHttp',
      url,
      ...bearer(needsToken, TOKEN_PLACEHOLDER),
      timeout: 60,
    }),
  },
};
