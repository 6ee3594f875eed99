/** A list of up to this many documents is one page, and cheap to fetch again. */
const MAX_UNPACED_DOCUMENTS = 1000;
const PAUSE_PER_DOCUMENT_MS = 3;
const MAX_PAUSE_MS = 30_000;

/**
 * Hosts download the whole list at each `list_changed`. An edit changes only a size and a date in it,
 * so in a large folder the announcements of edits are spaced out.
 */
export class ListChangePacer {
  readonly #countDocuments: () => number;
  readonly #announceLate: () => void;
  #announcedAt = Number.NEGATIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;

  constructor(countDocuments: () => number, announceLate: () => void) {
    this.#countDocuments = countDocuments;
    this.#announceLate = announceLate;
  }

  /** Whether to announce a change now. If not, `announceLate` is called when the pause is over. */
  mayAnnounce({ onlyEdits }: { onlyEdits: boolean }): boolean {
    const waitMs = this.#announcedAt + this.#pauseMs() - performance.now();
    if (!onlyEdits || waitMs <= 0) {
      this.#startPause();
      return true;
    }
    this.#timer ??= setTimeout(() => {
      this.#startPause();
      this.#announceLate();
    }, waitMs).unref();
    return false;
  }

  #pauseMs(): number {
    const documents = this.#countDocuments();
    if (documents <= MAX_UNPACED_DOCUMENTS) return 0;
    return Math.min(MAX_PAUSE_MS, documents * PAUSE_PER_DOCUMENT_MS);
  }

  #startPause(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#announcedAt = performance.now();
  }
}
