// Draws the strip under the timeline: a bar for each frame of the chosen rendition, as high as its bits and shaded by its type.
// Where frames outnumber pixels, a bar is their mean, divided among the types. Heights go by the square root,
// since an I-frame may have a hundred times the bits of its neighbours, which would then not show.

const STRIP_HEIGHT = 84;
const BITS_PER_BYTE = 8;

// Frame types differ only in lightness, which leaves colour to the renditions. The last entry stands for all other types.
const FRAME_TYPES = [
  { letter: 'I', colour: THEME.text },
  { letter: 'P', colour: THEME.muted },
  { letter: 'B', colour: THEME.faint },
  { letter: '?', colour: THEME.faint },
];

/** @type {(rendition: Rendition) => boolean} */
const hasStrip = ({ bytes, types }) => bytes !== null || types !== null;

/** @type {(rendition: Rendition, index: number) => string} Returns text such as "I-frame, 412 kb", or none if neither is known. */
function codingText({ bytes, types }, index) {
  const type = types && types[index] !== '?' && `${types[index]}-frame`;
  return [type, bytes && bitsText(bytes[index] * BITS_PER_BYTE)].filter(Boolean).join(', ');
}

/** @type {(rendition: Rendition, run: {first: number, end: number}) => Float64Array} Returns the bits that each type adds to the mean. */
function bitsByType({ bytes, types }, { first, end }) {
  const sums = new Float64Array(FRAME_TYPES.length);
  for (let i = first; i < end; ++i) {
    const letter = types?.[i];
    sums[letter === 'I' ? 0 : letter === 'P' ? 1 : letter === 'B' ? 2 : 3] += bytes ? bytes[i] : 1;
  }
  return sums.map((sum) => (sum * BITS_PER_BYTE) / (end - first));
}

/** @type {(plot: Plot, y: number, most: number, averaged: boolean) => SVGElement} */
function stripCaption({ box }, y, most, averaged) {
  const [KEY_WIDTH, SWATCH] = [28, 8];
  const { name, bytes, types } = state.chosen;
  const keys = types ? FRAME_TYPES.slice(0, -1) : [];
  const keysLeft = box.right - keys.length * KEY_WIDTH;
  const unit = summary.subsample > 1 ? `${summary.subsample} frames` : 'frame';
  const subject = `${bytes ? `${averaged ? 'Mean bits' : 'Bits'} per ${unit}` : 'Frame types'}${renditions.length > 1 ? ` of ${name}` : ''}`;
  const text = bytes ? `${subject}, up to ${bitsText(most)}, on a square-root scale` : subject;
  const room = keysLeft - box.left;
  const caption = shape('g', {}, label([box.left, y], textWidth(text) <= room ? text : shortened(subject, room)));
  keys.forEach(({ letter, colour }, i) => {
    const x = keysLeft + i * KEY_WIDTH + LABEL_GAP;
    caption.append(area(corners(x, y - SWATCH / 2, x + SWATCH, y + SWATCH / 2), colour), label([x + SWATCH + 3, y], letter));
  });
  return caption;
}

/** @type {(plot: Timeline) => SVGElement} */
function stripShape(plot) {
  // A bar this wide has room for its type's letter, and one half as wide for a gap.
  const LETTER_WIDTH = 9;
  const { chosen } = state;
  const { box, view } = plot;
  const top = box.bottom + X_LABELS_HEIGHT + LABEL_GAP + LABEL_HEIGHT;
  const bottom = plot.node.clientHeight - LABEL_HEIGHT;
  const runs = view.runs(chosen, plot.node.clientWidth).map((run) => {
    const bits = bitsByType(chosen, run);
    return { ...run, bits, total: bits.reduce((a, b) => a + b) };
  });
  const most = Math.max(...runs.map(({ total }) => total), 1);
  const frameWidth = plot.x(view.frameSpan) - plot.x(0);
  const gap = frameWidth >= LETTER_WIDTH / 2 ? 1 : 0;
  const paths = FRAME_TYPES.map(() => '');
  const letters = [];
  for (const { first, end, bits, total } of runs) {
    const left = plot.x(chosen.positions[first]) - (frameWidth - gap) / 2;
    const right = plot.x(chosen.positions[end - 1]) + (frameWidth - gap) / 2;
    let foot = bottom;
    bits.forEach((part, type) => {
      if (part === 0) return;
      const height = (part / total) * Math.max(Math.sqrt(total / most) * (bottom - top), 1);
      paths[type] += pathThrough(corners(left, foot - height, right, foot));
      foot -= height;
    });
    if (chosen.types && frameWidth >= LETTER_WIDTH && view.contains(chosen.positions[first])) {
      const x = clamp((left + right) / 2, box.left + LETTER_WIDTH / 3, box.right - LETTER_WIDTH / 3);
      letters.push(label([x, bottom + LABEL_GAP], chosen.types[first], 'middle', { 'font-size': 9, class: 'frame-type' }));
    }
  }
  return shape('g', { class: 'strip' }, stripCaption(plot, top - LABEL_GAP - 1, most, runs.some(({ first, end }) => end - first > 1)),
               ...paths.map((d, type) => shape('path', { d, fill: FRAME_TYPES[type].colour })), ...letters);
}
