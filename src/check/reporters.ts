import { printable } from '../support/format.js';
import type { CheckResult, Finding, Report } from './report.js';

/** One line that names the document once. */
export function describeFinding({ document, line, message }: Finding): string {
  if (line !== undefined) return printable(`${document}:${line}: ${message}`);
  const isNamed = document === undefined || message.includes(JSON.stringify(document));
  return printable(isNamed ? message : `${document}: ${message}`);
}

export function toJUnit({ checks, findings, ms }: Report): string {
  const testCase = ({ name, status, reason, ms: took }: CheckResult): string => {
    const lines = findings
      .filter(({ check }) => check === name)
      .map((finding) => xml(describeFinding(finding)));
    const body = {
      passed: '',
      skipped: `<skipped message="${xml(reason ?? '')}"/>`,
      warned: `<system-out>${lines.join('\n')}</system-out>`,
      failed: `<failure message="${lines[0]}">${lines.join('\n')}</failure>`,
    }[status];
    return `    <testcase classname="docs-mcp" name="${name}" time="${took / 1000}">${body}</testcase>`;
  };
  const having = (wanted: CheckResult['status']): number =>
    checks.filter(({ status }) => status === wanted).length;
  const totals = `tests="${checks.length}" failures="${having('failed')}" errors="0" time="${ms / 1000}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="docs-mcp check" ${totals} skipped="${having('skipped')}">`,
    ...checks.map(testCase),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}

/** A GitHub Actions workflow command. `file` is relative to the workspace. */
export function toAnnotation(finding: Finding, file: string | undefined): string {
  const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const place =
    file === undefined ? '' : `file=${printable(escapeData(file)).replace(/[:,]/g, encodeURIComponent)},`;
  const line = file === undefined || finding.line === undefined ? '' : `line=${finding.line},`;
  return `::${finding.severity} ${place}${line}title=docs-mcp check::${escapeData(describeFinding(finding))}`;
}

function xml(text: string): string {
  const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  // XML can't hold the last two at all, not even escaped.
  return text.replace(/[&<>"\ufffe\uffff]/g, (character) => entities[character] ?? '\ufffd');
}
