/** A Markdown code block that nothing in the code can close. Nothing for no code. */
export function fenced(code: string, language: string): string {
  let longestRun = 2;
  for (const [run] of code.matchAll(/`{3,}/g)) longestRun = Math.max(longestRun, run.length);
  const fence = '`'.repeat(longestRun + 1);
  return code && `${fence}${language}\n${code}\n${fence}`;
}
