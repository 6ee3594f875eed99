/** A transport that is serving. */
export interface Running {
  /** Resolves when the transport has nobody left to serve. */
  readonly ended: Promise<void>;
  /** Finishes what is in flight, as far as that goes quickly. */
  readonly stop: () => Promise<void>;
}
