// Draws the page of a search, a ladder or a comparison: its facts, rate-quality curves, tables and commands.

const content = JSON.parse(byId('content').textContent);

/** @type {(colour: string, style?: string) => HTMLElement} */
const swatch = (colour, style = '') => element('span', { className: `swatch ${style}`, style: { color: colour } });

class Curves extends Plot {
  constructor() {
    super('curves');
    const choice = byId('chart');
    choice.append(...content.charts.map(({ title }) => element('option', {}, title)));
    choice.onchange = () => this.show(content.charts[choice.selectedIndex]);
    choice.onchange();
  }

  /** @param {{limit: ?number, series: Object[]}} chart */
  show(chart) {
    this.limit = chart.limit;
    this.series = chart.series.map(({ name, style, points }, index) => ({
      name,
      style,
      colour: { hull: THEME.muted, chosen: THEME.text }[style] ?? colourAt(index),
      points: points
        .map((point) => ({ ...point, at: Math.log10(point.bitrate) }))
        .filter(({ at, score }) => Number.isFinite(at) && Number.isFinite(score))
        .sort((a, b) => a.at - b.at),
    }));
    byId('legend').replaceChildren(...this.series.map(({ name, style, colour }) => element('span', {}, swatch(colour, style), name)));
    this.draw();
  }

  /** @type {(point: {at: number, score: number}) => Point} */
  place({ at, score }) {
    return [this.x(at), this.y(score)];
  }

  draw() {
    const points = this.series.flatMap((series) => series.points);
    this.begin(bitrateAxis(points.map(({ at }) => at)), paddedAxis([...points.map(({ score }) => score), this.limit]));
    if (this.limit !== null) this.ink.append(this.limitLine(this.limit, THEME.bad));
    for (const style of ['hull', 'line', 'dots', 'chosen']) {
      for (const series of this.series.filter((each) => each.style === style)) this.drawSeries(series);
    }
    this.drawLabels();
  }

  /** @param {{style: string, colour: string, points: Object[]}} series */
  drawSeries({ style, colour, points }) {
    const places = points.map((point) => this.place(point));
    if (style === 'hull') {
      this.ink.append(line(places, colour, 9, { opacity: 0.25 }));
      return;
    }
    if (style === 'line') this.ink.append(line(places, colour, 1.75));
    this.ink.append(...places.map((place) => (style === 'chosen' ? ring(place, colour, 6) : dot(place, colour))));
  }

  // Chosen points come first, and a label that would cover an earlier one is left to the tooltip.
  drawLabels() {
    const { box } = this;
    const taken = [];
    const chosen = this.series.filter(({ style }) => style === 'chosen');
    for (const { style, colour, points } of [...chosen, ...this.series.filter(({ style }) => style === 'line')]) {
      for (const point of points) {
        const [x, y] = this.place(point);
        const width = textWidth(point.label);
        const left = clamp(style === 'chosen' ? x - width - LABEL_GAP : x + LABEL_GAP, box.left, box.right - width);
        const middle = clamp(style === 'chosen' ? y - LABEL_GAP : y + LABEL_GAP, box.top, box.bottom - LABEL_GAP);
        const covers = (other) => Math.abs(other.middle - middle) < LABEL_HEIGHT && left < other.right && other.left < left + width;
        if (taken.some(covers)) continue;
        taken.push({ left, middle, right: left + width });
        this.ink.append(label([left, middle], point.label, 'start', { fill: colour }));
      }
    }
  }

  /** @type {(event: PointerEvent, x: number, y: number) => void} */
  hover(event, x, y) {
    const all = this.series.filter(({ style }) => style !== 'hull').flatMap((series) => series.points.map((point) => ({ series, point })));
    if (all.length === 0) return;
    const { series, point } = leastBy(all, (each) => Math.hypot(this.x(each.point.at) - x, this.y(each.point.score) - y));
    this.marks.append(dot(this.place(point), series.colour, 7.5));
    showTooltip(event, `${series.name} · ${point.label}`, [
      { key: swatch(series.colour), name: bitrateText(point.bitrate), value: scoreText(point.score) },
    ]);
  }
}

/** @type {(table: {title: string, rows: string[][]}) => HTMLElement} */
function tableCard({ title, rows }) {
  const row = (cells, index) => element('tr', {}, ...cells.map((cell) => element(index === 0 ? 'th' : 'td', {}, cell)));
  return element('section', { className: 'card scroll titled' }, element('h2', {}, title), element('table', {}, ...rows.map(row)));
}

function start() {
  document.title = `${content.subject}: ${content.kind.toLowerCase()}`;
  byId('kind').textContent = content.kind;
  byId('subject').textContent = content.subject;
  Object.assign(byId('verdict'), { textContent: content.verdict, className: content.met ? '' : 'failed' });
  byId('warnings').append(...content.warnings.map((warning) => element('li', {}, warning)));
  for (const [title, text] of content.facts) byId('facts').append(element('dt', {}, title), element('dd', {}, text));
  const commands = element('section', { className: 'card', hidden: content.commands.length === 0 },
                           element('h2', {}, 'To encode'), ...content.commands.map((line) => element('pre', {}, line)));
  document.querySelector('main').append(...content.tables.filter(({ brief }) => brief).map(tableCard), commands,
                                        ...content.tables.filter(({ brief }) => !brief).map(tableCard));
  new Curves();
}

start();
