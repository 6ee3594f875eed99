#!/usr/bin/env node
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`docs-mcp: needs Node 20.19 or later, and this is ${process.version}. Install a newer Node.`);
  process.exit(2);
}
void import('../dist/lib/main.js');
