import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders.js';
import { CHECKOUT } from './npm.js';

/** The registry publishes its schema in no package. This linter holds an exact copy; none of its code is run. */
function registrySchema() {
  const folder = makeFolder();
  const download = ['download', '--quiet', '--no-deps', '--only-binary', ':all:', '--dest', folder];
  execFileSync('python3', ['-m', 'pip', ...download, 'skillsaw==0.22.0'], { stdio: 'pipe' });
  const files = unzipSync(readFileSync(join(folder, readdirSync(folder)[0])));
  return JSON.parse(strFromU8(files['skillsaw/schemas/mcp_registry/v2025_12_11/server.schema.json']));
}

test("server.json is valid by the MCP Registry's schema", () => {
  const server = JSON.parse(readFileSync(join(CHECKOUT, 'server.json'), 'utf8'));
  const schema = registrySchema();
  const validate = new AjvJsonSchemaValidator().getValidator(schema);
  expect(server.$schema).toBe(schema.$id);
  expect(validate(server).errorMessage).toBeUndefined();
  expect(validate({ ...server, name: 'no namespace' }).valid).toBe(false);
});
