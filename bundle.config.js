// Packs the built program and its dependencies as one .mcpb for all systems: npm run bundle [-- <file>]
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { name, version, description, keywords, license, files } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);

const ENTRY_POINT = 'dist/lib/bundle-main.js';
const MCPB_TOOL = 'node_modules/@anthropic-ai/mcpb/dist/cli/cli.js';

const manifest = {
  manifest_version: '0.3',
  name,
  version,
  description,
  keywords,
  license,
  author: { name: 'The docs-mcp authors' },
  server: {
    type: 'node',
    entry_point: ENTRY_POINT,
    // Claude Desktop uses its built-in Node only when the command is exactly this.
    mcp_config: { command: 'node', args: [`\${__dirname}/${ENTRY_POINT}`, '${user_config.folders}'] },
  },
  tools_generated: true,
  prompts_generated: true,
  user_config: {
    folders: {
      type: 'directory',
      title: 'Folders',
      description:
        "The folders to search and read. Nothing in them is changed. Don't pick one inside another.",
      multiple: true,
      required: true,
    },
  },
  // Without libsql, search needs Node's own SQLite.
  compatibility: { platforms: ['darwin', 'win32', 'linux'], runtimes: { node: '>=22.16.0' } },
};

const node = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });

const output = process.argv[2] ?? `${name}-${version}.mcpb`;
const stage = mkdtempSync(join(tmpdir(), 'docs-mcp-bundle-'));
try {
  for (const path of [...files, 'package.json', 'package-lock.json', 'README.md', 'LICENSE'])
    cpSync(path, join(stage, path), { recursive: true });
  writeFileSync(join(stage, 'manifest.json'), JSON.stringify(manifest, null, 2));
  // The parsers' own licence files come with their packages, but leave out what is compiled into them.
  const compiledIn = readFileSync('docs/wasm-notices.txt', 'utf8');
  appendFileSync(join(stage, 'dist/THIRD-PARTY-NOTICES.txt'), `\n${'-'.repeat(80)}\n\n${compiledIn}`);

  // The only native code is libsql's, which is optional.
  const onlyRequired = ['--omit=dev', '--omit=optional', '--ignore-scripts', '--no-bin-links', '--no-audit'];
  node(process.env.npm_execpath, 'ci', '--prefix', stage, ...onlyRequired);
  // Packing validates the manifest first.
  node(MCPB_TOOL, 'pack', stage, output);
} finally {
  rmSync(stage, { recursive: true, force: true });
}
