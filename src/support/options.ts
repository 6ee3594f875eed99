/** The command line's folder and serving options, in camelCase. `--no-watch` is `watch: false`. */
export interface DocsServerOptions {
  /** Each is a folder, or `name=folder`. */
  readonly folders: readonly string[];
  /** Serve only what these globs match. */
  readonly include?: readonly string[] | undefined;
  /** Leave out what these globs match. */
  readonly exclude?: readonly string[] | undefined;
  /** Serve dot files too. Secrets stay hidden. */
  readonly hidden?: boolean | undefined;
  /** Obey git's ignore rules. On by default. */
  readonly ignore?: boolean | undefined;
  /** Follow links, even out of the folder. */
  readonly followSymlinks?: boolean | undefined;
  /** For text files without a byte order mark. Each is `name` or `glob=name`. */
  readonly encoding?: readonly string[] | undefined;
  /** Read scanned PDF pages in the background. On by default. */
  readonly ocr?: boolean | undefined;
  /** A Tesseract `.traineddata` file, for scans that are not in English. */
  readonly ocrData?: string | undefined;
  /** Watch for changes, and send notifications. On by default. */
  readonly watch?: boolean | undefined;
  /** Find changes by polling, for network and container mounts. */
  readonly poll?: boolean | undefined;
  /** The pause between polls, in milliseconds. It implies `poll`. */
  readonly pollInterval?: number | undefined;
  /** Offer the search tool, and build its index. On by default. */
  readonly search?: boolean | undefined;
  /** Keep the index and converted text in the user's cache folder. On by default. */
  readonly cache?: boolean | undefined;
  /** Search by meaning too, with a local model. It needs the package onnxruntime-node. */
  readonly semantic?: boolean | undefined;
  /** For `semantic`: a model's name on the Hugging Face hub, or its folder. */
  readonly model?: string | undefined;
  /** Cap `resources/list`. The other documents stay readable. */
  readonly maxListed?: number | undefined;
  /** The longest tool result, in characters. 24,000 by default. */
  readonly maxChars?: number | undefined;
  /** Log more on stderr. */
  readonly verbose?: boolean | undefined;
}
