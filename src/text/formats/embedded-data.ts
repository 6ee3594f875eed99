/** Pictures embedded as base64 cost thousands of tokens and tell a model nothing. */
export function withoutEmbeddedData(markdown: string): string {
  return markdown.replace(/data:[\w.+/-]+(?:;charset=[\w-]+)?;base64,[\w+/=]+/g, 'embedded');
}
