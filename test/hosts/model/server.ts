// The mock model. It prints its URL, and appends what it is told at each turn to the file it is given.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { anthropic } from './anthropic.ts';
import { google } from './google.ts';
import { openai } from './openai.ts';
import { nextMove } from './script.ts';

const server = createServer(async (request, response) => {
  const [path] = request.url.split('?');
  const api = [anthropic, google, openai].find((candidate) => candidate.path.test(path));
  if (!api) return response.writeHead(404).end('{}');

  const body = await json(request);
  const isChore = api.isChore?.(body);
  const turn = api.read(body);
  if (!isChore) appendFileSync(process.argv[2], `${JSON.stringify(turn)}\n`);

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of api.answer(isChore ? { text: 'Untitled' } : nextMove(turn), body)) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
});

server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
