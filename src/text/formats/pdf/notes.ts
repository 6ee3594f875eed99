/** How a note ends when the page's image shows what its text lacks. */
export function seeImage(page: number): string {
  return `call read_document with page ${page} and image: true to see it.`;
}
