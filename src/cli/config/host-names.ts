export const HOST_NAMES = [
  'claude-code',
  'claude-desktop',
  'vscode',
  'cursor',
  'codex',
  'gemini',
  'zed',
  'cline',
  'opencode',
] as const;

export type HostName = (typeof HOST_NAMES)[number];
