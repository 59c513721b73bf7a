// Fills the page's header, menus and notes, and starts its parts.

/** @type {(video: {width: number, height: number, chroma: string, depth: number}) => string} */
const formatText = (video) => `${sizeText(video)} ${video.chroma} ${video.depth}-bit`;

function fillHeader() {
  const { reference } = summary;
  const name = reference.path.split('/').at(-1);
  document.title = `${name}: quality report`;
  byId('reference').textContent = name;
  byId('reference-facts').textContent = [
    formatText(reference),
    reference.frame_rate && `${+reference.frame_rate.toFixed(3)} fps`,
    renditions.every(({ facts }) => facts.frames === renditions[0].facts.frames) && counted(renditions[0].facts.frames, 'frame'),
    summary.subsample > 1 && `1 in ${summary.subsample} scored`,
    renditions.length > 1 && counted(renditions.length, 'rendition'),
  ].filter(Boolean).join(' · ');
}

function startScoreMenu() {
  const GROUP_TITLES = { model: 'Models', requested: 'Requested metrics', feature: 'Features' };
  const menu = byId('score');
  menu.append(...groupsOf(bulk.scores, ({ group }) => group).map((scores) =>
    element('optgroup', { label: GROUP_TITLES[scores[0].group] },
            ...scores.map((score) => element('option', { value: score.name }, score.label)))));
  menu.onchange = () => update({ score: menu.value, frame: worstFrameOf(state.chosen, menu.value) });
  const refresh = () => (menu.value = state.score);
  watch(['score'], refresh);
  refresh();
}

function startRenditionMenu() {
  const menu = byId('chosen');
  menu.append(...renditions.map(({ number, name }) => element('option', {}, `${number} · ${name}`)));
  menu.parentElement.hidden = renditions.length < 2;
  menu.onchange = () => choose(renditions[menu.selectedIndex]);
  const refresh = () => (menu.selectedIndex = renditions.indexOf(state.chosen));
  watch(['chosen'], refresh);
  refresh();
}

function fillMethod() {
  const distinct = (linesOf) => [...new Set(renditions.flatMap(({ facts }) => linesOf(facts)))];
  const conversions = (facts) => facts.conversions.filter((note) => !facts.findings.some(({ message }) => message === note));
  const unitOf = ({ backend, unit }) => `${backend} (${unit})`;
  const entries = [
    ['Reference', [summary.reference.path]],
    ['Renditions', renditions.map(({ facts }) => `${facts.path}: ${facts.codec} ${formatText(facts)}`)],
    ['Models', summary.models.map(({ name, source }) => `${name}: ${source}`)],
    ['Conversions', distinct(conversions)],
    ['Conditions', distinct(({ conditions }) => Object.entries(conditions).map((entry) => entry.join(': ')))],
    ['Devices', groupsOf(summary.devices, unitOf).map((same) => `${unitOf(same[0])}: ${same.map(({ metric }) => metric).join(', ')}`)],
    ['Left out', bulk.complete ? [] : ['The series of the features, to keep this page small. The log has them.']],
    ['Version', [summary.version]],
  ];
  for (const [title, lines] of entries.filter(([, lines]) => lines.length > 0)) {
    byId('method').append(element('dt', {}, title), ...lines.map((text) => element('dd', {}, text)));
  }
}

function start() {
  fillHeader();
  fillVerdict();
  fillFindings();
  startScoreMenu();
  startRenditionMenu();
  startLegend();
  fillMethod();
  for (const Part of [RenditionTable, WorstFrames, SceneTable, Timeline, Ladder, Distribution]) new Part();
}

start();
