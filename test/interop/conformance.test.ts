import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder, NOTES } from '../support/folders.js';
import { serveHttp } from '../support/serve.js';
import { runTool } from './tools.js';

// Matched against "<scenario> <check>". Everything else must pass without a warning.
const EXCLUDED = [
  [/^tools-call-/, "calls the suite's own test_* tools"],
  [/^elicitation-/, 'calls the test_elicitation_* tools'],
  [
    /^input-required-result-(?!unsupported-methods|validate-input)/,
    'calls the test_input_required_result_* tools and prompt',
  ],
  [/^json-schema-2020-12 /, 'looks for json_schema_2020_12_tool'],
  [/^server-sse-polling /, 'calls the test_reconnection tool'],
  [/^http-custom-header-server-validation /, 'needs a tool with x-mcp-header parameters'],
  [/^prompts-get-/, "gets the suite's own test_* prompts"],
  [/^completion-complete /, 'completes test_prompt_with_arguments'],
  [/^resources-(read|templates-read|subscribe|unsubscribe)/, "uses the suite's own test:// resources"],
  [
    /^server-stateless sep-2575-(server-rejects-undeclared-capability|missing-capability-http-400)$/,
    'calls test_missing_capability',
  ],
  [
    /^server-stateless sep-2575-http-server-no-independent-requests-on-stream$/,
    'calls test_streaming_elicitation',
  ],
  [/^server-stateless sep-2575-server-no-log-without-loglevel$/, 'calls test_logging_tool'],
];

test.each([
  [
    '2025-11-25',
    ['server-initialize', 'server-session-lifecycle', 'logging-set-level', 'dns-rebinding-protection'],
  ],
  ['2026-07-28', ['server-stateless', 'caching', 'http-header-validation', 'sep-2164-resource-not-found']],
])('the conformance suite for %s', async (version, mustHaveRun) => {
  const { url } = await serveHttp([NOTES]);
  const results = makeFolder();
  await runTool('conformance', [
    'server',
    '--url',
    url,
    '--spec-version',
    version,
    '--suite',
    'all',
    '--output-dir',
    results,
  ]);

  const checks = readdirSync(results).flatMap((directory) => {
    const [, scenario] = /^server-(.*)-\d{4}-\d\d-\d\dT/.exec(directory);
    return JSON.parse(readFileSync(join(results, directory, 'checks.json'), 'utf8')).map((check) => ({
      scenario,
      ...check,
    }));
  });
  const counted = checks.filter(
    ({ scenario, id }) => !EXCLUDED.some(([pattern]) => pattern.test(`${scenario} ${id}`)),
  );
  expect(counted.filter(({ status }) => status === 'FAILURE' || status === 'WARNING')).toEqual([]);
  expect(counted.filter(({ status }) => status === 'SUCCESS').map(({ scenario }) => scenario)).toEqual(
    expect.arrayContaining(mustHaveRun),
  );
});
