import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { decompressRTF } from '@kenjiuno/decompressrtf';
import type { FieldsData } from '@kenjiuno/msgreader';
import { MIB } from '../../../support/format.js';
import { type Attachment, bodyOf, type Mail, mailbox } from './mail.js';
import { type OutlookFile, openOutlookFile } from './outlook-file.js';

const DEFAULT_ENCODING = 'windows-1252';
const MAX_PACKED_RTF_BYTES = 4 * MIB;
const UNREADABLE_BODY = '[The body could not be read. Open the mail in Outlook to see it.]';
/** Windows code pages that are not called `windows-…` or `iso-8859-…`. */
const CODE_PAGES: Record<number, string> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  20866: 'koi8-r',
  21866: 'koi8-u',
  50220: 'iso-2022-jp',
  50221: 'iso-2022-jp',
  51932: 'euc-jp',
  51949: 'euc-kr',
  54936: 'gb18030',
  65001: 'utf-8',
};

export function readOutlookMail(bytes: Uint8Array): Promise<Mail> {
  let file = openOutlookFile(bytes, DEFAULT_ENCODING);
  // The file names the encoding of its older strings among those strings, so it is read twice.
  const named = encodingOf(file.fields.messageCodepage ?? file.fields.internetCodepage);
  const encoding = named === 'iso-2022-jp' ? 'shift_jis' : named;
  if (file.hasLegacyStrings && encoding !== DEFAULT_ENCODING) file = openOutlookFile(bytes, encoding);
  return mailOf(file.fields, file);
}

function encodingOf(codePage = 0): string {
  const isIso = codePage > 28590 && codePage < 28606;
  const label = isIso ? `iso-8859-${codePage - 28590}` : `windows-${codePage}`;
  return CODE_PAGES[codePage] ?? normalizeEncoding(label) ?? DEFAULT_ENCODING;
}

async function mailOf(fields: FieldsData, file: OutlookFile): Promise<Mail> {
  const recipients = (type: string): string =>
    (fields.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === type)
      .map(({ name, smtpAddress, email }) => mailbox(name, smtpAddress ?? internetAddress(email)))
      .join(', ');
  const html = fields.bodyHtml ?? new TextDecoder(encodingOf(fields.internetCodepage)).decode(fields.html);
  const writtenDate = /^Date:(.*)/im.exec(fields.headers ?? '')?.[1];
  return {
    subject: fields.subject ?? '',
    headers: [
      ['From', mailbox(fields.senderName, fields.senderSmtpAddress ?? internetAddress(fields.senderEmail))],
      ['To', recipients('to')],
      ['Cc', recipients('cc')],
      ['Bcc', recipients('bcc')],
      ['Date', writtenDate ?? fields.clientSubmitTime ?? fields.messageDeliveryTime],
      ['Starts', fields.apptStartWhole],
      ['Ends', fields.apptEndWhole],
      ['Location', fields.apptLocation],
      ['Repeats', fields.apptRecur && '[open the meeting in Outlook to see when]'],
      ['Contact', fields.messageClass?.startsWith('IPM.Contact') ? contactDetails(fields) : undefined],
    ],
    body: (await bodyOf(fields.body, html)) || (await rtfBody(fields.compressedRtf)),
    attachments: (fields.attachments ?? []).map((attachment) => attachmentOf(attachment, file)),
  };
}

function contactDetails(fields: FieldsData): string {
  const phones = [fields.businessTelephoneNumber, fields.mobileTelephoneNumber, fields.homeTelephoneNumber];
  const details = [
    fields.title,
    fields.companyName,
    fields.email1EmailAddress,
    ...phones,
    fields.postalAddress,
  ];
  return [...details, '[open the contact in Outlook for any other fields]'].filter(Boolean).join('; ');
}

/** Exchange's own addresses, such as `/O=ORG/OU=…`, tell a reader nothing. */
function internetAddress(address: string | undefined): string | undefined {
  return address?.startsWith('/') ? undefined : address;
}

function attachmentOf(attachment: FieldsData, file: OutlookFile): Attachment {
  const inner = attachment.innerMsgContentFields;
  // An embedded Office object is stored like a mail, but has none of a mail's fields.
  const isMail = inner && (inner.messageClass ?? inner.subject ?? inner.body) !== undefined;
  const bytes = inner ? undefined : file.contentOf(attachment);
  return {
    name: attachment.fileName ?? attachment.fileNameShort ?? attachment.name ?? inner?.subject,
    mimeType: attachment.attachMimeTag,
    content: isMail ? () => mailOf(inner, file) : bytes,
  };
}

async function rtfBody(packed: Uint8Array | undefined): Promise<string> {
  if (!packed) return '';
  if (packed.length < 16 || packed.length > MAX_PACKED_RTF_BYTES) return UNREADABLE_BODY;
  // The library unpacks as many bytes as the header states, whether they are there or not.
  if (Buffer.from(packed.subarray(0, 4)).readUInt32LE() > packed.length) return UNREADABLE_BODY;
  const { convert } = await import('../rtf.js');
  try {
    const bytes = Uint8Array.from(decompressRTF(Array.from(packed)));
    const converted = await Promise.resolve(convert({ bytes, extension: 'rtf' }));
    return converted.text;
  } catch {
    return UNREADABLE_BODY;
  }
}
