import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import sniffHtmlEncoding from 'html-encoding-sniffer';
import { fileTypeOf } from './file-types.js';

const XML_DECLARATION = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)["']/;
/** As a default, it shows that the sniffer found nothing. */
const NOTHING_DECLARED = 'replacement';

/** The encoding that an XML declaration or an HTML page's `<meta>` names. */
export function declaredEncoding(id: string, bytes: Uint8Array): string | undefined {
  const head = Buffer.from(bytes.subarray(0, 200)).toString('latin1');
  const [, xmlLabel] = XML_DECLARATION.exec(head) ?? [];
  // An Office file that is decoded at all has turned out to be HTML.
  const { format } = fileTypeOf(id);
  const isHtml = format?.name === 'html' || format?.kind === 'binary';
  const label =
    xmlLabel ?? (isHtml ? sniffHtmlEncoding(bytes, { defaultEncoding: NOTHING_DECLARED }) : undefined);
  const encoding = label === undefined ? null : normalizeEncoding(label);
  if (!encoding || encoding === NOTHING_DECLARED) return undefined;
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return encoding.startsWith('utf-16') ? 'utf-8' : encoding;
}
