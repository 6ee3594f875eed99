/** What search adds to `docs://status`. */
export interface SearchStatus {
  readonly pending: number;
  readonly postponed: number;
  readonly restless: number;
  readonly search: 'off' | 'indexing' | 'ready' | 'unavailable';
  readonly searchFailure?: string | undefined;
  readonly cacheFailure?: string | undefined;
  readonly semantic: 'off' | 'embedding' | 'ready' | 'unavailable';
  readonly semanticPending?: number | undefined;
  readonly semanticFailure?: string | undefined;
}

export const SEARCH_OFF: SearchStatus = {
  pending: 0,
  postponed: 0,
  restless: 0,
  search: 'off',
  semantic: 'off',
};
