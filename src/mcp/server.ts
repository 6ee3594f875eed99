import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { DocsError } from '../support/errors.js';
import { formatNumber, quote } from '../support/format.js';
import { logBug } from '../support/log.js';
import { VERSION } from '../support/package.js';
import type { Loaded, ServeSettings, Service } from './service.js';

const MAX_SUBSCRIPTIONS = 10_000;

/** The MCP server for one client. A 2025-era one comes with a set, to collect the URIs it subscribes to. */
export function createServer(service: Service, subscribed?: Set<string>): Server {
  const { settings } = service;
  const isWatching = settings.watch.mode !== 'off';
  const server = new Server(
    { name: 'docs-mcp', version: VERSION },
    {
      instructions: instructionsFor(settings),
      capabilities: {
        resources: isWatching ? { listChanged: true, subscribe: true } : {},
        prompts: {},
        tools: {},
        completions: {},
        // Logs go to stderr, but 2025-era conformance requires that setting a level succeeds.
        ...(subscribed && { logging: {} }),
      },
    },
  );

  const answer = async <T>(
    work: (loaded: Loaded) => T | Promise<T>,
    cancel?: AbortSignal,
    uri?: string,
  ): Promise<T> => {
    try {
      return await work(service.loaded ?? (await service.load()));
    } catch (error) {
      throw cancel?.aborted ? error : toProtocolError(error, uri);
    }
  };

  server.setRequestHandler('resources/list', ({ params }) =>
    answer(({ handlers, library }) => handlers.listResources(library, params?.cursor, settings.maxListed)),
  );
  server.setRequestHandler('resources/templates/list', () => answer(({ handlers }) => handlers.TEMPLATES));
  server.setRequestHandler('resources/read', ({ params: { uri } }, { mcpReq: { signal } }) =>
    answer(
      ({ handlers, library }) => handlers.readResource(uri, { library, settings, cancel: signal }),
      signal,
      uri,
    ),
  );
  server.setRequestHandler('completion/complete', ({ params }) =>
    answer(({ handlers, library }) => handlers.complete(library, params)),
  );
  server.setRequestHandler('prompts/list', () =>
    answer(({ handlers }) => ({ prompts: [handlers.MENTION_PROMPT] })),
  );
  server.setRequestHandler('prompts/get', ({ params }, { mcpReq: { signal } }) =>
    answer(({ handlers, library }) => handlers.getPrompt(library, params, signal), signal),
  );
  server.setRequestHandler('tools/list', () =>
    answer(({ handlers }) => ({ tools: handlers.listTools(settings) })),
  );
  server.setRequestHandler('tools/call', ({ params }, { mcpReq: { signal } }) =>
    answer(
      ({ handlers, library }) => handlers.callTool(params, { library, settings, cancel: signal }),
      signal,
    ),
  );
  if (!isWatching || !subscribed) return server;

  server.setRequestHandler('resources/subscribe', ({ params: { uri } }) => {
    const subscribe = async ({ handlers }: Loaded): Promise<Record<string, never>> => {
      // The document need not exist: it may be about to, and a refusal would tell hidden from missing.
      handlers.targetOf(uri);
      if (subscribed.size >= MAX_SUBSCRIPTIONS) {
        throw new DocsError(
          'bad-request',
          `A client can have ${formatNumber(MAX_SUBSCRIPTIONS)} subscriptions. Subscribe to docs://documents instead.`,
        );
      }
      subscribed.add(uri);
      await service.readyForSubscribers();
      return {};
    };
    return answer(subscribe, undefined, uri);
  });
  server.setRequestHandler('resources/unsubscribe', ({ params: { uri } }) =>
    answer(() => {
      subscribed.delete(uri);
      return {};
    }),
  );
  return server;
}

function instructionsFor({ roots, search }: ServeSettings): string {
  const folders = `${roots.length === 1 ? 'folder' : 'folders'} ${roots.map(({ name }) => quote(name)).join(', ')}`;
  const idRule = roots[0]?.prefix ? "its folder's name and its path there" : 'its path in the folder';
  return [
    `Read-only, live access to the documents in the ${folders}. A document's id is ${idRule}.`,
    search
      ? 'Find passages with search_documents, browse with list_documents,'
      : 'Browse with list_documents,',
    'and read with read_document, by section, page or lines; it reads PDF and Office files as text.',
    'As resources, docs://documents/{doc_id} is the file and docs://text/{doc_id} its text.',
  ].join(' ');
}

/** Only messages written for users go out: others may hold paths of this machine. */
function toProtocolError(error: unknown, uri: string | undefined): ProtocolError {
  if (!(error instanceof DocsError)) {
    logBug(error);
    return new ProtocolError(ProtocolErrorCode.InternalError, "Unexpected error. See the server's log.");
  }
  const { problem, message } = error;
  if (problem === 'not-found')
    return new ProtocolError(ProtocolErrorCode.InvalidParams, message, uri && { uri });
  if (problem === 'bad-request') return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  return new ProtocolError(ProtocolErrorCode.InternalError, message, { problem });
}
