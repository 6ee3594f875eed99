import type { CheckResult, Report } from '../check/report.js';
import { describeFinding } from '../check/reporters.js';
import { count, formatNumber, printable, quote } from '../support/format.js';
import { paint } from './terminal.js';

export const MAX_SHOWN_FINDINGS = 50;

const MARKS: Record<CheckResult['status'], () => string> = {
  passed: () => paint('green', 'ok  '),
  warned: () => paint('yellow', 'warn'),
  failed: () => paint('red', 'FAIL'),
  skipped: () => paint('dim', 'skip'),
};

export function summarise({ ok, checks, findings, documents, types, skipped, scans, ms }: Report): string[] {
  const shown = findings.slice(0, MAX_SHOWN_FINDINGS).map((finding) => {
    const label = paint(finding.severity === 'error' ? 'red' : 'yellow', finding.severity);
    return `${label}: ${asPlainOutput(describeFinding(finding))}`;
  });
  const more = findings.length - shown.length;
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const verdict = ok ? paint('green', 'Passed') : paint('red', errors > 0 ? 'Failed' : 'Failed (--strict)');
  return [
    ...checks.map(
      ({ name, status, reason }) => `${MARKS[status]()} ${name}${reason ? paint('dim', ` (${reason})`) : ''}`,
    ),
    ...(shown.length > 0 ? ['', ...shown] : []),
    ...(more > 0 ? [`… and ${formatNumber(more)} more; --json lists them all.`] : []),
    '',
    `${count(documents, 'document')}${tally(': ', types)}`,
    ...(Object.keys(skipped).length > 0 ? [tally('Skipped: ', skipped)] : []),
    ...(scans.length > 0 ? [describeScans(scans)] : []),
    `${verdict} in ${(ms / 1000).toFixed(1)} s, with ${count(errors, 'error')} and ${count(findings.length - errors, 'warning')}.`,
  ];
}

function tally(lead: string, counts: Record<string, number>): string {
  const parts = Object.entries(counts).map(([name, number]) => `${formatNumber(number)} ${name}`);
  return parts.length > 0 ? printable(lead + parts.join(', ')) : '';
}

function describeScans(scans: readonly string[]): string {
  const named = scans.slice(0, MAX_SHOWN_FINDINGS).map(quote).join(', ');
  const rest = scans.length > MAX_SHOWN_FINDINGS ? ' and more; --json lists them all' : '';
  return asPlainOutput(printable(`With scanned pages: ${named}${rest}`));
}

/** CI runners obey `##[command]` anywhere in a line. */
function asPlainOutput(line: string): string {
  return line.replaceAll('##[', '## [');
}
