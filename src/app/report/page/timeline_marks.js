// Draws the timeline's annotations: limits, findings, cuts between scenes, and the renditions' numbers.

const FINDINGS_LANE_HEIGHT = 18;

// With more lines than this, rings, bands and labels on all of them would hide the lines.
const FEW_LINES = 4;

/**
 * Labels a level line, at the place along it that hides the fewest scores.
 * @param {Timeline} plot
 * @param {number} y
 * @param {string} text
 * @param {string} colour
 * @returns {SVGElement}
 */
function levelLabel(plot, y, text, colour) {
  const [PADDING, PLACES] = [4, 8];
  const { box } = plot;
  const room = box.right - box.left - 2 * LABEL_GAP;
  const fitted = shortened(text, room - 2 * PADDING);
  const width = textWidth(fitted) + 2 * PADDING;
  const near = plot.points.filter((point) => Math.abs(point[1] - y) < LABEL_HEIGHT).map(([x]) => x);
  const places = Array.from({ length: PLACES + 1 }, (_, i) => box.left + LABEL_GAP + ((room - width) * i) / PLACES);
  const left = leastBy(places, (place) => near.filter((x) => x >= place && x <= place + width).length);
  return shape('g', {},
               shape('rect', { x: left, y: y - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT, rx: 3, fill: THEME.card, opacity: 0.92 }),
               label([left + PADDING, y], fitted, 'start', { fill: colour }));
}

/** @returns {Limit[]} These are the shown renditions' limits on the chosen score. */
const shownLimits = () =>
  limits.filter(({ score, limit, rendition }) => score === state.score && limit !== null && state.visible.has(rendition));

/** @type {(plot: Timeline) => SVGElement[]} A limit of one rendition among several has its colour. Labels go where there is room. */
function limitShapes(plot) {
  const groups = groupsOf(shownLimits(), ({ statistic, fails, limit }) => `${statistic} ${fails} ${limit}`);
  const isChosen = (group) => group.some(({ rendition }) => rendition === state.chosen);
  const labelled = [];
  return groups.sort((a, b) => isChosen(b) - isChosen(a)).map((group) => {
    const [{ statistic, fails, limit, baseline, rendition }] = group;
    const owners = [...new Set(group.map((each) => each.rendition))];
    const isOwn = owners.length === 1 && renditions.length > 1;
    const colour = isOwn ? rendition.colour : THEME.bad;
    const node = shape('g', { class: 'limit' }, plot.limitLine(limit, colour));
    const y = plot.y(limit);
    const worthLabel = groups.length <= FEW_LINES || !isOwn || isChosen(group);
    if (worthLabel && labelled.every((other) => Math.abs(other - y) >= LABEL_HEIGHT)) {
      labelled.push(y);
      const bound = `${fails === 'below' ? '≥' : '≤'} ${baseline === null ? limit : `${valueText(limit)} (baseline)`}`;
      const scope = owners.length < renditions.length ? ` for ${renditionsText(owners)}` : '';
      node.append(levelLabel(plot, y, `${capitalised(statisticText(statistic))} ${bound}${scope}`, colour));
    }
    return isOwn ? layerOf(rendition, node) : node;
  }).reverse();
}

/**
 * @typedef {Object} FindingMark
 * @property {Finding} finding
 * @property {number} left
 * @property {number} right
 * @property {boolean} whole Whether it holds for the whole clip.
 */

/** @type {(plot: Timeline) => FindingMark[]} Returns the marks in view. The marks for the whole clip come first, to lie below the others. */
function findingMarks(plot) {
  const LEAST_WIDTH = 4;
  const halfFrame = plot.view.frameSpan / 2;
  return findings.flatMap((finding) => {
    const rendition = [state.chosen, ...finding.spans.keys()].find((each) => finding.spans.has(each) && state.visible.has(each));
    if (!rendition) return [];
    const [first, end] = finding.spans.get(rendition);
    const start = rendition.positionOf(first) + (first < rendition.facts.frames ? -halfFrame : halfFrame);
    const [left, right] = [plot.x(start), plot.x(end > first ? rendition.positionOf(end - 1) + halfFrame : start)];
    // A gap at an end of the clip lies half a frame outside the chart, and must still show.
    const [low, high] = [plot.x(plot.view.whole[0]), plot.x(plot.view.whole[1])];
    const width = Math.max(Math.min(right, high) - Math.max(left, low), LEAST_WIDTH);
    const from = clamp((Math.max(left, low) + Math.min(right, high) - width) / 2, low, high - width);
    if (from > plot.box.right || from + width < plot.box.left) return [];
    return [{ finding, left: from, right: from + width, whole: coversClip(rendition, [first, end]) }];
  }).sort((a, b) => b.whole - a.whole);
}

/** @type {(plot: Plot, marks: FindingMark[]) => SVGElement[]} The marks fill a lane above the chart, with titles where those fit. */
function findingShapes(plot, marks) {
  const [BAR_HEIGHT, REPEAT_SPACING] = [5, 160];
  const { box } = plot;
  const top = box.top - BAR_HEIGHT;
  const bars = [];
  const titles = [];
  let [barsEnd, titlesEnd] = [-Infinity, -Infinity];
  const addTitle = (text, left) => {
    const x = clamp(left, box.left, box.right - textWidth(text));
    if (x < titlesEnd + (titles.at(-1)?.textContent === text ? REPEAT_SPACING : 0)) return;
    titles.push(label([x, top - LABEL_HEIGHT / 2 - 1], text, 'start', { fill: THEME.caution, class: 'finding-title' }));
    titlesEnd = x + textWidth(text) + LABEL_GAP;
  };
  const wholes = [...new Set(marks.filter(({ whole }) => whole).map(({ finding }) => finding.title))];
  if (wholes.length > 0) bars.push(area(corners(box.left, top, box.right, box.top), THEME.caution, 0.3));
  for (const { finding, left, right } of marks.filter(({ whole }) => !whole).sort((a, b) => a.left - b.left)) {
    if (right <= barsEnd + 1) continue;
    bars.push(shape('g', { class: 'finding-mark' }, area(corners(left, top, right, box.top), THEME.caution),
                    area(corners(Math.max(left, barsEnd), box.top, right, box.bottom), THEME.caution, 0.12)));
    barsEnd = right;
    addTitle(finding.title, left);
  }
  if (wholes.length > 0) {
    // This title goes before all the others if there is room, or else after them.
    const text = shortened(`Whole clip: ${wholes.join(', ').toLowerCase()}`, box.right - box.left);
    const fitsBefore = titles.length === 0 || +titles[0].getAttribute('x') > box.left + textWidth(text) + LABEL_GAP;
    if (fitsBefore) titlesEnd = -Infinity;
    addTitle(text, fitsBefore ? box.left : box.right);
  }
  return [...bars, ...titles];
}

/** @type {(plot: Timeline) => SVGElement[]} Cuts that would stand too close to be told apart are left out. */
function cutShapes(plot) {
  const LEAST_SPACING = 24;
  const { chosen } = state;
  const cuts = chosen.facts.scenes.slice(1).map((scene) => chosen.positionOf(scene.first_frame)).filter((at) => plot.view.contains(at));
  if (cuts.length * LEAST_SPACING > plot.box.right - plot.box.left) return [];
  return cuts.map((at) => plot.column(plot.x(at - plot.view.frameSpan / 2), THEME.muted, { 'stroke-dasharray': '1 3', class: 'cut' }));
}

/**
 * Numbers the lines at their right ends. The badges move apart just enough not to cover each other.
 * @param {Plot} plot
 * @param {{rendition: Rendition, y: number}[]} ends
 * @returns {SVGElement[]}
 */
function endBadges({ box }, ends) {
  const pitch = 2 * BADGE_RADIUS + 1;
  const fits = (ends.length - 1) * pitch <= box.bottom - box.top;
  const sorted = ends.filter(({ rendition }) => fits || rendition === state.chosen).sort((a, b) => a.y - b.y);
  const heights = sorted.map(({ y }) => y);
  for (let i = 0; i < heights.length; ++i) heights[i] = Math.max(heights[i], i > 0 ? heights[i - 1] + pitch : box.top + 2);
  for (let i = heights.length - 1; i >= 0; --i) heights[i] = Math.min(heights[i], (heights[i + 1] ?? box.bottom + pitch) - pitch);
  const x = box.right + LABEL_GAP + pitch / 2 + 2;
  return sorted.map(({ rendition, y }, i) =>
    layerOf(rendition, line([[box.right, y], [x - BADGE_RADIUS, heights[i]]], rendition.colour, 1, { opacity: 0.5 }),
            badge([x, heights[i]], rendition)));
}
