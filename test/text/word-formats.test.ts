import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { convertFile, fuzz } from '../support/convert.js';
import { docx, epub, openDocument, sample } from '../support/documents.js';

const textOf = async (name, content) => (await convertFile(name, content)).text.trim();
const SEE = 'Open the file to see it.';
const OOXML = 'http://schemas.openxmlformats.org';
const NAMES = Object.entries({
  w: `${OOXML}/wordprocessingml/2006/main`,
  r: `${OOXML}/officeDocument/2006/relationships`,
  m: `${OOXML}/officeDocument/2006/math`,
  wp: `${OOXML}/drawingml/2006/wordprocessingDrawing`,
  a: `${OOXML}/drawingml/2006/main`,
  c: `${OOXML}/drawingml/2006/chart`,
  dgm: `${OOXML}/drawingml/2006/diagram`,
  w14: 'http://schemas.microsoft.com/office/word/2010/wordml',
  o: 'urn:schemas-microsoft-com:office:office',
  v: 'urn:schemas-microsoft-com:vml',
})
  .map(([prefix, name]) => `xmlns:${prefix}="${name}"`)
  .join(' ');

function withParts(archive, parts) {
  const added = Object.entries(parts).map(([path, part]) => [
    path,
    typeof part === 'string' ? strToU8(part) : part,
  ]);
  return zipSync({ ...unzipSync(archive), ...Object.fromEntries(added) }, { level: 1 });
}

/** Each of `related` is named after its type of relation, which is also its id. */
function word(body, related = {}) {
  const relations = Object.keys(related).map((name) => {
    const [type] = name.split('.');
    return `<Relationship Id="${type}" Type="${OOXML}/officeDocument/2006/relationships/${type}" Target="${name}"/>`;
  });
  return withParts(docx(''), {
    'word/document.xml': `<w:document ${NAMES}><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': `<Relationships xmlns="${OOXML}/package/2006/relationships">${relations.join('')}</Relationships>`,
    ...Object.fromEntries(Object.entries(related).map(([name, part]) => [`word/${name}`, part])),
  });
}

const run = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
const raised = (text) => run(text, '<w:vertAlign w:val="superscript"/>');
const p = (...content) => `<w:p>${content.join('')}</w:p>`;
const row = (text, properties = '') =>
  `<w:tr><w:trPr>${properties}</w:trPr><w:tc>${p(run(text))}</w:tc><w:tc>${p(run('x'))}</w:tc></w:tr>`;
const drawing = (content) => p(`<w:r><w:drawing>${content}</w:drawing></w:r>`);
const points = (values) =>
  Object.entries(values)
    .map(([at, value]) => `<c:pt idx="${at}"><c:v>${String(value)}</c:v></c:pt>`)
    .join('');
const chart = (series) => ({
  'chart.xml': `<c:chartSpace ${NAMES}><c:chart><c:plotArea><c:barChart><c:ser><c:tx><c:v>Pots</c:v></c:tx>${series}</c:ser></c:barChart></c:plotArea></c:chart></c:chartSpace>`,
});

// One document, saved by LibreOffice in each format.
describe.each(['docx', 'odt', 'doc', 'rtf'])('the same document as %s', (extension) => {
  const bytes = sample(`twin.${extension}`);

  test('says what a reader sees', async () => {
    const text = await textOf(`a.${extension}`, bytes);
    for (const expected of [
      /^# Terms\n\nNotice is 14 days\./,
      /Wait 3[-‑]5 days/,
      'Dose 50 μg or 60 μg. Done ✓ here.',
      'Count 10^6 and 10^-3 on the 1st in H2O, base 101_2.',
      'Pay 5 coins, not ~~seven~~ or ~~eight~~.',
      /Order .*\[Comment( by Bea)?: The supplier withdrew\.\].* soon\[\^1\]\./,
      '[^1]: Within 2^3 weeks.',
      // LibreOffice leaves the ticks out of RTF.
      extension === 'rtf' ? '[Check box, state unknown.' : '☒Vegan ☐Meat',
      'Size Large',
      'Name Cora, colour Green, ☒ Agreed',
      'Framed words',
      'Shaped words',
      '| Tue |  | 18 |\n| Wed late |  | 21 |',
      `and bare [Picture. ${SEE}] end.`,
      /Sales \[(Chart|Picture|Embedded object)\./,
      /\[Header: Procedure KILN[-‑]204\]\n\n\[Footer: Café copy, page 1\]/,
    ]) {
      expect(text).toMatch(expected);
    }
  });

  test('survives damage', () => fuzz(`a.${extension}`, bytes, Number(process.env.RUNS ?? 15)));
});

test.each([
  [
    'a superscript in several runs',
    word(p(run('10'), raised('−'), raised('1'), raised('2'), run(' m'))),
    '10^−12 m',
  ],
  ['a superscript before a digit', word(p(run('2'), raised('n'), run('5'))), '2^(n)5'],
  [
    'a bold superscript',
    word(p(run('10', '<w:b/>'), run('6', '<w:b/><w:vertAlign w:val="superscript"/>'))),
    '**10^6**',
  ],
  ['an unknown symbol', word(p('<w:r><w:sym w:font="Odd" w:char="F041"/></w:r>')), '[unknown symbol]'],
  ['moved text', word(p(`<w:moveFrom>${run('old')}</w:moveFrom><w:moveTo>${run('new')}</w:moveTo>`)), 'new'],
  [
    'a hidden style',
    word(p(run('5'), run('9', '<w:rStyle w:val="B"/>')), {
      'styles.xml': `<w:styles ${NAMES}><w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="B"><w:basedOn w:val="A"/></w:style></w:styles>`,
    }),
    '5',
  ],
  [
    'deleted and repeating rows',
    word(
      `<w:tbl>${row('a')}${row('gone', '<w:del/>')}<w:sdt><w:sdtContent>${row('b')}</w:sdtContent></w:sdt></w:tbl>`,
    ),
    '| a | x |\n| --- | --- |\n| b | x |',
  ],
  [
    'a check box control',
    word(
      p(
        `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr><w:sdtContent>${run('R')}</w:sdtContent></w:sdt>`,
      ),
    ),
    '☒',
  ],
  ['only a picture', word(drawing('<wp:docPr descr="A kiln"/><a:blip/>')), `[Picture: A kiln. ${SEE}]`],
  [
    'an object',
    word(p('<w:r><w:object><o:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>')),
    `[Embedded object: Excel.Sheet.12. ${SEE}]`,
  ],
  [
    'an equation',
    word(
      p(
        run('So '),
        '<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>',
      ),
    ),
    String.raw`So $\frac{1}{2}$`,
  ],
  [
    'a chart with a gap',
    word(
      drawing('<c:chart r:id="chart"/>'),
      chart(`<c:cat>${points(['May', 'June'])}</c:cat><c:val>${points({ 1: 52 })}</c:val>`),
    ),
    `[Chart. ${SEE}]\n\n|  | Pots |\n| --- | --- |\n| May |  |\n| June | 52 |`,
  ],
  [
    'SmartArt',
    word(drawing('<dgm:relIds r:dm="diagramData"/>'), {
      'diagramData.xml': `<dgm:dataModel ${NAMES}><dgm:ptLst><dgm:pt><dgm:t><a:p><a:r><a:t>Plan</a:t></a:r></a:p></dgm:t></dgm:pt></dgm:ptLst></dgm:dataModel>`,
    }),
    `[Diagram. ${SEE}]\n\n- Plan`,
  ],
  [
    'inserted HTML',
    word(`<w:altChunk r:id="aFChunk"/>${p(run('End'))}`, { 'aFChunk.htm': '<h1>Gutters</h1>' }),
    '# Gutters\n\nEnd',
  ],
  ['an inserted document', word('<w:altChunk r:id="aFChunk"/>', { 'aFChunk.docx': docx('Inner') }), 'Inner'],
  ['a missing inserted file', word('<w:altChunk r:id="lost"/>'), `[Inserted document. ${SEE}]`],
  [
    'an unused header and a page number',
    word(
      `${p(run('Body'))}<w:sectPr><w:headerReference w:type="first" r:id="header"/><w:footerReference r:id="footer"/></w:sectPr>`,
      {
        'header.xml': `<w:hdr ${NAMES}>${p(run('Old'))}</w:hdr>`,
        'footer.xml': `<w:ftr ${NAMES}>${p(run('Page 1 of 9'))}</w:ftr>`,
      },
    ),
    'Body',
  ],
])('docx: %s', async (_, bytes, expected) => {
  expect(await textOf('a.dotx', bytes)).toBe(expected);
});

test.each([
  [String.raw`a\deleted b\u8364?\'e9\deleted0 c\v d\plain e`, 'ace'],
  [String.raw`10\super 6\nosupersub  m{\uc2\u8364\'80\'805}`, '10^6 m€5'],
  [String.raw`{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Symbol;}}50 {\f1 m\'b1}g`, '50 μ±g'],
  [String.raw`{\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt}}g`, 'μg'],
  [String.raw`{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\ffres25\ffdefres1}}}{\fldrslt}} Yes`, '☒ Yes'],
  [String.raw`a{\deleted{\pict\bin2 }}}}b`, 'ab'],
  [String.raw`{\*\shppict{\pict 00}}{\nonshppict{\pict 00}}`, `[Picture. ${SEE}]`],
  [String.raw`{\object{\*\objclass Equation.3}{\result{\pict 00}}}`, `[Equation. ${SEE}]`],
])('rtf: %s', async (content, expected) => {
  expect(await textOf('a.rtf', `{\\rtf1\\ansi ${content}}`)).toBe(expected);
});

test('an OpenDocument template is read, with a frame that is anchored to the page', async () => {
  const frame =
    '</text:p><draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame><text:p>';
  const template = withParts(openDocument('text', frame), {
    mimetype: 'application/vnd.oasis.opendocument.text-template',
  });
  expect(await textOf('a.ott', template)).toBe('Boxed');
});

test('an e-book keeps superscripts and notes pictures', async () => {
  const book = epub('10<sup>6</sup>&nbsp;m <img src="a.png" alt="A &amp; B"/>');
  expect(await textOf('a.epub', book)).toBe(`10^6 m [Picture: A & B. ${SEE}]`);
  await fuzz('a.epub', book, Number(process.env.RUNS ?? 15));
});

test.each([
  ['a.docx', docx(''), 'word/document.xml'],
  ['a.odt', openDocument('text', ''), 'content.xml'],
  ['a.epub', epub(''), 'one.xhtml'],
])('%s is refused when it has too many paragraphs', async (name, archive, path) => {
  const flood = withParts(archive, { [path]: Buffer.alloc(500_000, '<p/>') });
  await expect(convertFile(name, flood)).rejects.toThrow(/too large.*more paragraphs than the limit/);
});

test('deep nesting is refused', async () => {
  await expect(convertFile('a.docx', word('<w:sdt>'.repeat(9999)))).rejects.toThrow('nested over');
  await expect(convertFile('a.rtf', `{\\rtf1${'{'.repeat(9999)}`)).rejects.toThrow('nested over');
});
