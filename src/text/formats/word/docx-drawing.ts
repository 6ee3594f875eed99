import { descendants, type XmlElement, type XmlPart } from '../xml.js';
import { readChart } from './docx-chart.js';
import { tableInBox, text } from './docx-markup.js';
import { embeddedObject, unseen } from './marks.js';

/** Leaves a note for a picture, chart, diagram or embedded object. */
export function repairDrawing(
  part: XmlPart,
  drawing: XmlElement,
  takeRelated: (id: string | undefined) => string,
): void {
  const find = (...names: string[]): XmlElement | undefined => descendants(drawing, ...names)[0];
  const { descr, alt, title } = find('wp:docPr', 'v:shape')?.attribs ?? {};
  const description = descr || alt || title;
  const wordArt = find('v:textpath')?.attribs.string;
  const chart = find('c:chart', 'cx:chart');
  const object = find('o:OLEObject');
  // anydoc goes on to give the words in diagrams and text boxes.
  if (find('w:txbxContent')) {
    if (find('a:blip', 'v:imagedata')) part.insertBefore(drawing, text(unseen('Drawing', description)));
  } else if (chart) {
    const { title, rows } = readChart(takeRelated(chart.attribs['r:id']));
    part.replace(drawing, text(unseen('Chart', title || description)) + tableInBox(rows));
  } else if (find('dgm:relIds')) part.insertBefore(drawing, text(unseen('Diagram', description)));
  else if (wordArt) part.replace(drawing, text(` ${wordArt} `));
  else if (find('w:control')) part.replace(drawing, text(unseen('Form control')));
  else if (object) part.replace(drawing, text(embeddedObject(object.attribs.ProgID)));
  else if (find('adec:decorative')?.attribs.val === '1') part.replace(drawing, '');
  else if (find('pic:pic', 'a:blip', 'v:imagedata'))
    part.replace(drawing, text(unseen('Picture', description)));
  else if (description || find('wpg:wgp', 'wpc:wpc', 'v:group', 'w14:contentPart')) {
    part.replace(drawing, text(unseen('Drawing', description)));
  }
}
