// Fills the page's text, and starts its charts.

const sizeText = ({ width, height }) => `${width}×${height}`;
const formatText = (video) => `${sizeText(video)} ${video.chroma} ${video.depth}-bit`;

const isFinding = (facts, note) => facts.findings.some(({ message }) => message === note);

function fillHeader() {
  const { reference } = summary;
  const name = reference.path.split('/').at(-1);
  document.title = `${name}: quality report`;
  byId('reference').textContent = name;
  const frames = Math.max(...renditions.map((rendition) => rendition.facts.frames));
  byId('reference-facts').textContent = [
    formatText(reference),
    reference.frame_rate && `${+reference.frame_rate.toFixed(3)} fps`,
    `${countText(frames)} frame${frames === 1 ? '' : 's'}`,
    summary.subsample > 1 && `1 in ${summary.subsample} scored`,
  ].filter(Boolean).join(' · ');
  byId('warnings').append(...summary.warnings.map((warning) => element('li', {}, warning)));
}

function verdictCell({ thresholds }) {
  const missed = thresholds.filter(({ passed }) => !passed);
  const describe = ({ score, statistic, limit, fails, value }) =>
    (value !== null && (fails === 'below' ? value >= limit : value <= limit))
      ? 'a video ends early'
      : `${score} ${statistic} ${fails} ${limit}`;
  const text = [...new Set(missed.map(describe))].join(', ');
  return element('td', { className: missed.length > 0 ? 'failed' : 'passed' }, text || 'passed');
}

function fillTable(redraw) {
  const gated = renditions[0].facts.thresholds.length > 0;
  const badEnd = lowerIsBetter(state.score)
    ? { p95: '95th percentile', p99: '99th percentile', max: 'Maximum' }
    : { p5: '5th percentile', p1: '1st percentile', min: 'Minimum' };
  const conditioned = renditions.some(({ facts }) => Object.hasOwn(facts.conditions, state.score));
  const titles = ['Rendition', 'Size', 'Bitrate', hasClipScore(state.score) ? 'Clip' : 'Mean', 'Harmonic mean', ...Object.values(badEnd)];
  if (conditioned) titles.push('For');
  const row = (rendition) => {
    const { facts } = rendition;
    const statistics = rendition.statistics(state.score);
    const toggle = element('input', {
      type: 'checkbox',
      checked: rendition.visible,
      style: { accentColor: rendition.colour },
      onchange: () => {
        rendition.visible = toggle.checked;
        redraw();
      },
    });
    const cells = [
      element('label', { className: 'name', title: facts.path }, toggle, rendition.name),
      sizeText(facts),
      bitrateText(facts.bitrate),
      element('b', {}, scoreText(rendition.overall(state.score).value)),
      ...['harmonic_mean', ...Object.keys(badEnd)].map((name) => scoreText(statistics[name])),
      ...(conditioned ? [facts.conditions[state.score] ?? ''] : []),
    ];
    return element('tr', {}, ...cells.map((cell) => element('td', {}, cell)), ...(gated ? [verdictCell(facts)] : []));
  };
  const head = element('tr', {}, ...[...titles, ...(gated ? ['Thresholds'] : [])].map((title) => element('th', {}, title)));
  byId('renditions').replaceChildren(head, ...renditions.map(row));
}

function fillFindings() {
  const MOST_ROWS = 200;
  const found = renditions.flatMap(({ name, facts }) => facts.findings.map((finding) => ({ name, ...finding })));
  const row = ({ name, code, video, first_frame: first, frames, start, message }) => [
    name,
    code.replaceAll('_', ' '),
    `${video} ${countText(first)}${frames > 1 ? `–${countText(first + frames - 1)}` : ''}`,
    start === null ? '' : `${start.toFixed(3)} s`,
    message,
  ];
  const rows = found.slice(0, MOST_ROWS).map(row);
  if (found.length > MOST_ROWS) rows.push(['', '', '', '', `and ${countText(found.length - MOST_ROWS)} more, which --summary lists`]);
  const line = (tag, cells) => element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)));
  byId('findings').append(line('th', ['Rendition', 'Finding', 'Frames', 'From', 'Details']), ...rows.map((cells) => line('td', cells)));
  byId('findings-card').hidden = found.length === 0;
}

function fillMethod() {
  const units = new Map();
  for (const { metric, backend, unit } of summary.devices) {
    units.set(`${backend} (${unit})`, [...(units.get(`${backend} (${unit})`) ?? []), metric]);
  }
  const entries = [
    ['Reference', [summary.reference.path]],
    ['Renditions', renditions.map(({ facts }) => `${facts.path}: ${facts.codec} ${formatText(facts)}`)],
    ['Models', summary.models.map(({ name, source }) => `${name}: ${source}`)],
    ['Conversions', [...new Set(renditions.flatMap(({ facts }) => facts.conversions.filter((note) => !isFinding(facts, note))))]],
    ['Conditions', [...new Set(renditions.flatMap(({ facts }) => Object.entries(facts.conditions).map((entry) => entry.join(': '))))]],
    ['Devices', [...units].map(([unit, metrics]) => `${unit}: ${metrics.join(', ')}`)],
    ['Left out', bulk.complete ? [] : ['The series of the other metrics, to keep this page small. The log has them.']],
    ['Version', [summary.version]],
  ];
  for (const [title, lines] of entries.filter(([, lines]) => lines.length > 0)) {
    byId('method').append(element('dt', {}, title), ...lines.map((line) => element('dd', {}, line)));
  }
}

function start() {
  const timeline = new Timeline();
  const plots = [timeline, new Ladder(), new Distribution()];
  const redraw = () => plots.forEach((plot) => plot.draw());
  const scores = [...new Set(renditions.flatMap((rendition) => [...rendition.encoded.keys()]))];
  const choice = byId('score');
  choice.append(...scores.map((score) => element('option', { selected: score === state.score }, score)));
  choice.onchange = () => {
    state.score = scores[choice.selectedIndex];
    fillTable(redraw);
    redraw();
  };
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
  fillHeader();
  fillTable(redraw);
  fillFindings();
  fillMethod();
  new WorstFrames(timeline);
}

start();
