import * as z from 'zod';
import type { ToolDefinition } from './tool.js';

const cursor = z.string().optional().describe('From the previous result, to go on');
const position = z.coerce.number().int().min(1).optional();

const listInput = z.strictObject({
  path: z.string().optional().describe('A folder; the top by default'),
  glob: z.string().optional().describe('Such as *.pdf or guides/**/*.md'),
  sort: z.enum(['name', 'modified']).optional().describe('modified: newest first'),
  cursor,
});

const searchInput = z.strictObject({
  query: z.string().describe('Keywords, a question, an identifier or an "exact phrase"'),
  path: z.string().optional().describe('Only in this folder, document or glob'),
  tag: z.string().optional().describe('Only documents with this front-matter tag'),
  limit: z.coerce.number().int().min(1).max(20).optional().describe('8 by default'),
});

const readInput = z.strictObject({
  doc_id: z.string().describe('The path, as listed or found'),
  section: z.string().optional().describe("A heading's text or slug; subsections are included"),
  page: position.describe('A page of a PDF'),
  start_line: position.describe('From 1'),
  end_line: position.describe('Inclusive'),
  cursor,
});

export type ListInput = z.infer<typeof listInput>;
export type SearchInput = z.infer<typeof searchInput>;
export type ReadInput = z.infer<typeof readInput>;

// Each tool's code, and the parsers it needs, loads at its first call.

export const LIST_DOCUMENTS: ToolDefinition<typeof listInput> = {
  name: 'list_documents',
  title: 'List documents',
  description: 'Browse documents, with title, size and date. A big folder shows its subfolders with counts.',
  input: listInput,
  run: async (input, context) => (await import('./list-documents.js')).listDocuments(input, context),
};

export const SEARCH_DOCUMENTS: ToolDefinition<typeof searchInput> = {
  name: 'search_documents',
  title: 'Search documents',
  description:
    'Search the text, titles and paths of all documents, PDF and Office included. Returns the best sections as id:first line-last line, with a snippet. Pass those lines to read_document for the rest.',
  input: searchInput,
  run: async (input, context) => (await import('./search-documents.js')).searchDocuments(input, context),
};

export const READ_DOCUMENT: ToolDefinition<typeof readInput> = {
  name: 'read_document',
  title: 'Read a document',
  description:
    'Read a document as text (PDF and Office too) or view an image. A long one comes as its beginning, an outline and a cursor. Give a section, a page or lines to read only that.',
  input: readInput,
  run: async (input, context) => (await import('./read-document.js')).readDocument(input, context),
};
