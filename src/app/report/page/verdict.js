// Writes the verdict: whether the limits are met, a sentence for each limit, and a link to the worst frame.

/** @typedef {Object} Limit A threshold of the summary, with the rendition that it holds for. */

/** @type {Limit[]} */
const limits = renditions.flatMap((rendition) => rendition.facts.thresholds.map((threshold) => ({ ...threshold, rendition })));

/** @type {(rendition: Rendition) => 'passed'|'failed'|''} The outcome is empty if no limit applies to the rendition. */
function outcomeOf(rendition) {
  if (rendition.facts.thresholds.length === 0) return '';
  return rendition.missedLimits.length > 0 ? 'failed' : 'passed';
}

/** @type {(limit: Limit) => boolean} */
const hasBaseline = ({ baseline }) => baseline !== null;

/** @type {(limit: Limit) => number} The drop is rounded, since subtracting the limit from the baseline leaves tiny errors. */
const allowedDrop = ({ baseline, limit }) => +Math.abs(baseline - limit).toFixed(8);

/** @type {(limit: Limit) => string} A miss gets more digits if rounding would make it look like a pass. */
function limitValueText({ score, value, limit, passed }) {
  const looksEqual = !passed && value !== null && value !== limit && valueText(value, score) === valueText(limit, score);
  return looksEqual ? `${+value.toPrecision(10)}` : valueText(value, score);
}

/** @type {(group: Limit[]) => string} */
function ruleSentence(group) {
  const [first] = group;
  const { score, statistic, fails, limit } = first;
  const scope = group.length < renditions.length ? `For ${renditionsText(group.map(({ rendition }) => rendition))}, the` : 'The';
  const rule = hasBaseline(first)
    ? `may ${fails === 'below' ? 'drop' : 'rise'} by at most ${allowedDrop(first)} from the baseline`
    : `must be at ${fails === 'below' ? 'least' : 'most'} ${limit}`;
  return `${scope} ${statisticText(statistic)} of ${labelOf(score)} ${rule}.`;
}

/** @type {(group: Limit[]) => string} */
function outcomeSentences(group) {
  const margin = ({ value, limit, fails }) => (value === null ? -Number.MAX_VALUE : (fails === 'below' ? value - limit : limit - value));
  const measured = (limit) => `${limitValueText(limit)}${hasBaseline(limit) ? `, was ${valueText(limit.baseline, limit.score)}` : ''}`;
  const named = (limit) => `${limit.rendition.name} (${measured(limit)})`;
  const missed = group.filter(({ passed }) => !passed).sort((a, b) => margin(a) - margin(b));
  const obstacles = [...new Set(missed.map(({ obstacle }) => obstacle).filter(Boolean))].map(asSentence);
  if (group.length === 1) {
    const [only] = group;
    const value = only.value === null ? 'It has no value' : `It is ${limitValueText(only)}`;
    return [`${value}${hasBaseline(only) ? `, and was ${valueText(only.baseline, only.score)}` : ''}.`, ...obstacles].join(' ');
  }
  if (missed.length === 0) return `All meet that. The closest is ${named(leastBy(group, margin))}.`;
  return [`Missed by ${listText(missed.map(named))}.`, ...obstacles.slice(0, 1)].join(' ');
}

/** @type {(group: Limit[]) => HTMLElement} */
function limitItem(group) {
  const outcome = group.every(({ passed }) => passed) ? 'passed' : 'failed';
  return element('li', { className: outcome },
                 element('span', { className: `sign ${outcome}`, role: 'img', ariaLabel: outcome }),
                 element('span', {}, ruleSentence(group), ' ', element('span', { className: 'muted' }, outcomeSentences(group))));
}

/** @returns {(Node|string)[]} The advice proposes a round limit that this run would just meet. */
function adviceOnLimits() {
  const LARGEST_PROPOSED_DROP = 0.5;
  const { score } = summary;
  if (!score) return ['Nothing was scored.'];
  const values = renditions.map((rendition) => rendition.statistic(score, statisticsFor(score).overall) ?? 0);
  const worst = leastBy(values, (value) => merit(score, value));
  const step = worst === 0 ? 1 : 10 ** (Math.floor(Math.log10(Math.abs(worst))) - 1);
  const [flag, round] = lowerIsBetter(score) ? ['--fail_above', Math.ceil] : ['--fail_below', Math.floor];
  const limit = `${summary.models.length > 0 ? '' : `${score}:`}${+(round(worst / step) * step).toPrecision(3)}`;
  return ['For a verdict, add ', element('code', {}, `${flag} ${limit}`), ', or compare with an earlier run: ',
          element('code', {}, `--baseline summary.json --max_drop ${Math.min(+(step / 2).toPrecision(1), LARGEST_PROPOSED_DROP)}`), '.'];
}

/** @returns {string} */
function verdictSentence() {
  const failed = renditions.filter((rendition) => outcomeOf(rendition) === 'failed');
  const missed = limits.filter(({ passed }) => !passed).length;
  if (missed === 0) return limits.length === 1 ? 'The limit is met.' : 'Every limit is met.';
  if (renditions.length === 1) return `${renditions[0].name} misses ${counted(missed, 'limit')}.`;
  return `${failed.length} of ${renditions.length} renditions ${failed.length === 1 ? 'misses' : 'miss'} a limit.`;
}

function fillWorstOfAll() {
  const { score } = summary;
  const rendition = worstRendition(renditions, score);
  const [moment] = rendition.worst(score);
  byId('worst-of-all').hidden = !moment || !hasDirection(score);
  if (!moment) return;
  const view = rendition.viewOf(moment.frame);
  const map = view && mostTellingMap(view.maps, score);
  const cause = findingAt(rendition, moment.frame)?.sentence ?? (map?.region ? `${faultText(map, view.still)}.` : '');
  const owner = renditions.length > 1 ? ` of ${rendition.name}` : '';
  const open = () => {
    choose(rendition, { score });
    goTo(byId('worst-card'));
  };
  byId('worst-of-all').append(
    element('button', { className: 'link', onclick: open },
            `The worst frame scores ${valueText(moment.score, score)}, at ${positionText(rendition.positionOf(moment.frame))}${owner}.`),
    ` ${cause}`);
}

function fillVerdict() {
  const outcome = limits.length === 0 ? 'open' : (summary.passed ? 'passed' : 'failed');
  byId('verdict-card').dataset.outcome = outcome;
  byId('verdict-sign').classList.add(outcome);
  byId('verdict').textContent = outcome === 'open' ? 'No limits were set' : capitalised(outcome);
  byId('verdict-reason').append(...(outcome === 'open' ? adviceOnLimits() : [verdictSentence()]));
  const rule = (limit) => JSON.stringify(
    [limit.score, limit.statistic, limit.fails, hasBaseline(limit), hasBaseline(limit) ? allowedDrop(limit) : limit.limit]);
  const items = groupsOf(limits, rule).map(limitItem);
  byId('limits').append(...['failed', 'passed'].flatMap((name) => items.filter(({ className }) => className === name)));
  fillWorstOfAll();
}
