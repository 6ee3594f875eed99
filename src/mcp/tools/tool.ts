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

/** Some hosts cut a result at 8,000 characters. */
export function listBudget({ maxChars }: ServeSettings): number {
  return Math.min(7800, maxChars);
}

export function textBlock(text: string): ContentBlock {
  return { type: 'text', text };
}
