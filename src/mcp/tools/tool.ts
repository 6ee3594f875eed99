import type { ContentBlock } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import type { RequestContext, ServeSettings } from '../service.js';

export interface ToolDefinition<Input extends z.ZodType = z.ZodType> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly input: Input;
  run(input: z.infer<Input>, context: RequestContext): Promise<ContentBlock[]>;
}

/** Some hosts cut a result at 8,000 characters, and count it as JSON, where a quote or a line break takes two. */
const HOST_CUT = 7800;

export function listBudget({ maxChars }: ServeSettings): number {
  return Math.min(HOST_CUT, maxChars);
}

/** Whether a result may hold this text. A limit that was set for such a host keeps the JSON under its cut too. */
export function fitsResult(text: string, { maxChars }: ServeSettings): boolean {
  if (text.length > maxChars) return false;
  return maxChars > HOST_CUT || JSON.stringify(text).length <= HOST_CUT;
}

export function textBlock(text: string): ContentBlock {
  return { type: 'text', text };
}
