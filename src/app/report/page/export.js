// Saves charts as SVG, and their values as CSV.

/** @type {(name: string, type: string, parts: string[]) => void} */
function download(name, type, parts) {
  // Some browsers read the file only once the reader has chosen a folder.
  const KEPT_MILLISECONDS = 60_000;
  const href = URL.createObjectURL(new Blob(parts, { type }));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}

/**
 * A spreadsheet would run text that starts like a formula, even in quotes, so that gets an apostrophe first.
 * @param {string|number|null|undefined} value
 * @returns {string}
 */
function csvCell(value) {
  if (typeof value !== 'string') return Number.isFinite(value) ? `${value}` : '';
  const text = /^(\s*[=+\-@]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

/** @type {(value: number) => number} Drops the digits that a 32-bit float only seems to have. */
const singlePrecision = (value) => +value.toPrecision(7);

/** @type {(name: string, rows: Iterable<Array>) => void} */
function saveCsv(name, rows) {
  // Without this mark, Excel does not read the file as UTF-8.
  const BYTE_ORDER_MARK = '\ufeff';
  const lines = Array.from(rows, (row) => `${row.map(csvCell).join(',')}\r\n`);
  download(`${name}.csv`, 'text/csv', [BYTE_ORDER_MARK, lines.join('')]);
}

/** @type {(width: number) => {legend: SVGElement, height: number}} Draws the shown renditions in as many rows as they need. */
function svgLegend(width) {
  const [ROW_HEIGHT, GAP] = [22, 16];
  const indent = 2 * BADGE_RADIUS + LABEL_GAP;
  const legend = shape('g', { class: 'legend' });
  let [x, y] = [0, ROW_HEIGHT / 2];
  for (const rendition of shownRenditions()) {
    const name = shortened(rendition.name, width - indent);
    const length = indent + textWidth(name);
    if (x > 0 && x + length > width) [x, y] = [0, y + ROW_HEIGHT];
    legend.append(badge([x + BADGE_RADIUS, y], rendition), label([x + indent, y], name, 'start', { fill: THEME.text }));
    x += length + GAP;
  }
  return { legend, height: y + ROW_HEIGHT / 2 };
}

/** @type {(root: Element) => void} Writes out the theme's colours, since a saved file has no style sheet. */
function resolveColours(root) {
  const theme = getComputedStyle(document.documentElement);
  for (const node of root.querySelectorAll('*')) {
    for (const name of ['fill', 'stroke']) {
      const variable = /^var\((.*)\)$/.exec(node.getAttribute(name))?.[1];
      if (variable) node.setAttribute(name, theme.getPropertyValue(variable).trim());
    }
  }
}

/** @type {(name: string, title: string, plot: Plot) => void} */
function saveSvg(name, title, plot) {
  const [MARGIN, TITLE_HEIGHT] = [16, 28];
  // A file's name may hold these, but XML may not.
  const CONTROL_CHARACTERS = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;
  const { clientWidth, clientHeight } = plot.node;
  const { legend, height: legendHeight } = svgLegend(clientWidth);
  const [width, height] = [clientWidth + 2 * MARGIN, TITLE_HEIGHT + clientHeight + LABEL_GAP + legendHeight + 2 * MARGIN];
  const placed = (top, ...children) => shape('g', { transform: `translate(${MARGIN} ${MARGIN + top})` }, ...children);
  const root = shape(
    'svg', { width, height, viewBox: `0 0 ${width} ${height}`, ...CHART_FONT },
    shape('title', {}, title),
    shape('rect', { width, height, fill: THEME.card }),
    placed(0, label([0, LABEL_HEIGHT / 2], title, 'start', { fill: THEME.text, 'font-size': 13, 'font-weight': 600 })),
    placed(TITLE_HEIGHT, ...plot.drawing.cloneNode(true).children),
    placed(TITLE_HEIGHT + clientHeight + LABEL_GAP, legend));
  resolveColours(root);
  download(`${name}.svg`, 'image/svg+xml', [new XMLSerializer().serializeToString(root).replace(CONTROL_CHARACTERS, '\ufffd')]);
}

/** @param {Plot & {title: () => string, rows: () => Iterable<Array>}} plot Its buttons are named after its own id. */
function offerExports(plot) {
  const { id } = plot.node;
  byId(`${id}-svg`).onclick = () => saveSvg(id, plot.title(), plot);
  byId(`${id}-csv`).onclick = () => saveCsv(id, plot.rows());
}
