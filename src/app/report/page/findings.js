// Lists the findings as sentences that link to their frames. A finding that several renditions share is listed once.

/**
 * @typedef {Object} Finding
 * @property {string} code
 * @property {string} title
 * @property {string} sentence
 * @property {Map<Rendition, [number, number]>} spans Where it lies in each rendition that has it, with the end excluded.
 */

/** @type {(finding: Object) => string} Returns text such as "12 frames (30–41, from 0:01.200)". */
function framesText({ first_frame: first, frames, start }) {
  return `${counted(frames, 'frame')} (${rangeText(first, frames)}${start === null ? '' : `, from ${clockText(start)}`})`;
}

/** @type {(finding: Object) => string} */
const videoText = ({ video }) => (video === 'reference' ? 'The reference' : 'The video');

// The program's own messages name each file, so they could not stand for several renditions.
const FINDING_KINDS = {
  frozen: ['Freeze', (finding) => `The picture stands still for ${framesText(finding)}.`],
  frames_missing: ['Missing frames', (finding) => `The video lacks ${framesText(finding)} of the reference. That part is not scored.`],
  frames_left_out: ['Extra frames', (finding) => `The video has ${framesText(finding)} that the reference lacks. That part is not scored.`],
  frames_replaced: ['Wrong pictures', (finding) => `Black or other pictures replace the reference’s for ${framesText(finding)}.`],
  colour_lost: ['Lost colour', (finding) => `The picture is grey for ${framesText(finding)}.`],
  cropped: ['Crop', ({ fields, ...finding }) =>
    `${videoText(finding)} is cropped from ${fields.from_width}×${fields.from_height} to ${sizeText(fields)} ` +
    `at ${fields.left}, ${fields.top}. Only that part is scored.`],
  picture_shifted: ['Shift', ({ fields: { right, down } }) => `The picture is shifted by ${listText([
    right && `${counted(Math.abs(right), 'pixel')} to the ${right > 0 ? 'right' : 'left'}`,
    down && `${counted(Math.abs(down), 'pixel')} ${down > 0 ? 'down' : 'up'}`,
  ].filter(Boolean))}.`],
  range_inferred: ['No range tag', (finding) =>
    `${videoText(finding)} is full range, but no tag says so. Players will show too much contrast.`],
  matrix_inferred: ['No matrix tag', (finding) =>
    `${videoText(finding)} has the matrix ${finding.fields.matrix}, but no tag says so. Players may show wrong colours.`],
};

/** @returns {Finding[]} The findings come in order of time. */
function gatherFindings() {
  const all = renditions.flatMap((rendition) => rendition.findings.map((finding) => {
    const { code, span, message } = finding;
    const [title, describe] = own(FINDING_KINDS, code) ?? [capitalised(code.replaceAll('_', ' ')), () => asSentence(message)];
    // A finding counts the file's own frames, while the rest of the page and --show count the scored ones.
    const renumbered = span[1] > span[0] && span[0] !== finding.first_frame && span[1] - span[0] < rendition.facts.frames;
    const scored = renumbered ? ` Among the scored frames, that is ${rangeText(span[0], span[1] - span[0])}.` : '';
    return { code, title, sentence: describe(finding) + scored, rendition, span };
  }));
  all.sort((a, b) => a.span[0] - b.span[0]);
  return groupsOf(all, ({ sentence }) => sentence).map((same) => {
    const [{ code, title, sentence }] = same;
    return { code, title, sentence, spans: new Map(same.map(({ rendition, span }) => [rendition, span])) };
  });
}

const findings = gatherFindings();

/** @type {(rendition: Rendition, span: [number, number]) => boolean} */
const coversClip = (rendition, [first, end]) => first === 0 && end >= rendition.facts.frames;

/** @type {(rendition: Rendition, frame: ?number) => Finding|undefined} A finding that covers the whole clip is ignored. */
const findingAt = (rendition, frame) => findings.find(({ spans }) => {
  const span = spans.get(rendition);
  return frame !== null && span && !coversClip(rendition, span) && frame >= span[0] && frame < span[1];
});

/** @type {(finding: Finding) => string} The text is empty if there is only one rendition. */
const ownersText = ({ spans }) => (renditions.length > 1 ? `In ${renditionsText([...spans.keys()])}.` : '');

/** @param {Finding} finding The timeline zooms to it, and a picture from within it opens, if there is one. */
function openFinding({ spans }) {
  const viewWithin = (rendition) => {
    const [first, end] = spans.get(rendition);
    return rendition.views.findLast(({ frame }) => frame >= first && frame < end);
  };
  const candidates = [state.chosen, ...spans.keys()].filter((rendition) => spans.has(rendition));
  const rendition = candidates.find(viewWithin) ?? candidates[0];
  const span = spans.get(rendition);
  const frame = viewWithin(rendition)?.frame ?? rendition.frameAt(rendition.indexOf(span[0]));
  choose(rendition, coversClip(rendition, span) ? { span } : { span, frame });
}

/** @type {(finding: Finding) => HTMLElement} */
function findingItem(finding) {
  return element('li', {}, element('button', { className: 'finding', onclick: () => openFinding(finding) },
                                   element('b', {}, `${finding.title}.`), ` ${finding.sentence} `,
                                   element('span', { className: 'muted' }, ownersText(finding))));
}

/**
 * Each kind has a list of its own, so that hundreds of one kind do not bury another.
 * @param {Finding[]} ofOneKind
 * @returns {HTMLElement}
 */
function findingList(ofOneKind) {
  const [AT_FIRST, AT_A_TIME] = [3, 50];
  const list = element('ul', {});
  const more = element('button', { className: 'link more' });
  const extend = (count) => {
    const items = ofOneKind.slice(list.children.length, list.children.length + count).map(findingItem);
    list.append(...items);
    const left = ofOneKind.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = `Show ${left > AT_A_TIME ? `${AT_A_TIME} of ` : ''}${countText(left)} more of this kind`;
    return items;
  };
  more.onclick = () => extend(AT_A_TIME)[0].firstChild.focus();
  extend(AT_FIRST);
  return element('div', {}, list, more);
}

function fillFindings() {
  byId('findings-part').hidden = findings.length === 0;
  byId('findings-title').textContent = counted(findings.length, 'finding');
  byId('findings').append(...groupsOf(findings, ({ code }) => code).map(findingList));
  const said = new Set(renditions.flatMap((rendition) => rendition.findings.map(({ message }) => message)));
  byId('warnings').append(...summary.warnings.filter((warning) => !said.has(warning)).map((warning) => element('li', {}, warning)));
}
