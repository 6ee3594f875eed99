import type { RequestContext } from './context.js';

const PROGRESS_MS = 500;

/** Converters don't say how far they are, so progress only shows that the work goes on. */
export async function withProgress<Result>(
  { reportProgress }: RequestContext,
  message: string,
  work: Promise<Result>,
): Promise<Result> {
  const timer = setInterval(() => reportProgress(message), PROGRESS_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}
