// The page of a search, a ladder or a comparison: its facts, rate-quality curves, tables and commands.

const content = JSON.parse(byId('content').textContent);

class Curves extends Plot {
  constructor() {
    super('curves');
    const choice = byId('chart');
    choice.append(...content.charts.map(({ title }) => element('option', {}, title)));
    choice.onchange = () => this.show(content.charts[choice.selectedIndex]);
    choice.onchange();
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.draw());
  }

  show(chart) {
    this.limit = chart.limit;
    this.series = chart.series.map(({ name, style, points }, index) => ({
      name,
      style,
      colour: () => ({ hull: themeColour('--muted'), chosen: themeColour('--text') })[style] ?? colourAt(index),
      points: points
        .map((point) => ({ ...point, at: Math.log10(point.bitrate) }))
        .filter(({ at, score }) => Number.isFinite(at) && Number.isFinite(score))
        .sort((a, b) => a.at - b.at),
    }));
    this.draw();
  }

  place({ at, score }) {
    return [this.x(at), this.y(score)];
  }

  draw() {
    byId('legend').replaceChildren(...this.series.map(({ name, style, colour }) =>
      element('span', {}, element('span', { className: `swatch ${style}`, style: { color: colour() } }), name)));
    const points = this.series.flatMap((series) => series.points);
    const rates = points.length > 0 ? points.map(({ at }) => at) : [6];
    const scores = [...points.map(({ score }) => score), ...(this.limit === null ? [] : [this.limit])];
    const [low, high] = [Math.min(...rates), Math.max(...rates)];
    const margin = Math.max((high - low) * 0.08, 0.02);
    this.begin(bitrateAxis(low - margin, high + margin), paddedAxis(Math.min(...scores), Math.max(...scores)));
    const { ink, box } = this;
    if (this.limit !== null) {
      ink.setLineDash([5, 4]);
      this.stroke(ink, [[box.left, this.y(this.limit)], [box.right, this.y(this.limit)]], themeColour('--bad'));
      ink.setLineDash([]);
    }
    for (const style of ['hull', 'line', 'dots', 'chosen']) {
      for (const series of this.series.filter((each) => each.style === style)) this.drawSeries(series);
    }
    this.drawLabels();
  }

  drawSeries({ style, colour, points }) {
    const { ink } = this;
    const places = points.map((point) => this.place(point));
    if (style === 'hull') {
      ink.globalAlpha = 0.25;
      this.stroke(ink, places, colour(), 9);
      ink.globalAlpha = 1;
      return;
    }
    if (style === 'line') this.stroke(ink, places, colour(), 1.75);
    for (const [x, y] of places) this.dot(ink, x, y, colour(), style === 'chosen' ? 6 : 4, style === 'chosen');
  }

  // Chosen points come first, and a label that would cover an earlier one is left to the tooltip.
  drawLabels() {
    const { ink, box } = this;
    const taken = [];
    const chosen = this.series.filter(({ style }) => style === 'chosen');
    for (const { style, colour, points } of [...chosen, ...this.series.filter(({ style }) => style === 'line')]) {
      for (const point of points) {
        const [x, y] = this.place(point);
        const { width } = ink.measureText(point.label);
        const left = clamp(style === 'chosen' ? x - width - 9 : x + 7, box.left + 2, box.right - width);
        const top = clamp(style === 'chosen' ? y - 16 : y + 4, box.top, box.bottom - 12);
        if (taken.some((other) => Math.abs(other.top - top) < 12 && left < other.right && other.left < left + width)) continue;
        taken.push({ left, top, right: left + width });
        Object.assign(ink, { fillStyle: colour(), textAlign: 'left' }).fillText(point.label, left, top + 6);
      }
    }
  }

  hover(event, x, y) {
    const all = this.series.filter(({ style }) => style !== 'hull').flatMap((series) => series.points.map((point) => ({ series, point })));
    if (all.length === 0) return;
    const distance = ({ point }) => Math.hypot(this.x(point.at) - x, this.y(point.score) - y);
    const { series, point } = all.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    this.dot(this.marks, ...this.place(point), series.colour(), 7.5);
    showTooltip(event, `${series.name} · ${point.label}`, [
      { colour: series.colour(), label: bitrateText(point.bitrate), value: scoreText(point.score) },
    ]);
  }
}

function tableCard({ title, rows }) {
  const line = (cells, index) => element('tr', {}, ...cells.map((cell) => element(index === 0 ? 'th' : 'td', {}, cell)));
  return element('section', { className: 'card scroll titled' }, element('h2', {}, title), element('table', {}, ...rows.map(line)));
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
