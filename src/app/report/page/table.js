// Fills the table of renditions for the chosen score.

/**
 * @typedef {Object} TableColumn
 * @property {string} title
 * @property {(row: *) => Node|string} cell
 * @property {string} [className] A column of the class `minor` is left out on a narrow screen.
 */

/**
 * @param {HTMLTableElement} table
 * @param {TableColumn[]} columns
 * @param {Array} items One for each row.
 * @returns {HTMLElement[]} The items' rows.
 */
function fillTable(table, columns, items) {
  const head = columns.map(({ title, className = '' }) => element('th', { scope: 'col', className }, title));
  const rows = items.map((item) =>
    element('tr', {}, ...columns.map(({ cell, className = '' }) => element('td', { className }, cell(item)))));
  table.replaceChildren(element('thead', {}, element('tr', {}, ...head)), element('tbody', {}, ...rows));
  return rows;
}

class RenditionTable {
  constructor() {
    this.boxes = new Map(renditions.map((rendition) => [rendition, element('input', {
      type: 'checkbox',
      hidden: renditions.length < 2,
      onchange: () => update({ visible: new Set(renditions.filter((each) => this.boxes.get(each).checked)) }),
    })]));
    byId('renditions-csv').onclick = () => saveCsv('renditions', this.rows());
    watch(['score'], () => this.fill());
    watch(['visible'], () => this.tickBoxes());
    this.fill();
    this.tickBoxes();
  }

  tickBoxes() {
    for (const [rendition, box] of this.boxes) box.checked = state.visible.has(rendition);
  }

  /** @returns {string[]} */
  statistics() {
    const { overall, tail, far, worst } = statisticsFor(state.score);
    return [overall, 'harmonic_mean', tail, far, worst];
  }

  /** @type {(statistic: string) => TableColumn} */
  statisticColumn(statistic) {
    const { overall, tail } = statisticsFor(state.score);
    const cell = (rendition) => {
      const missed = rendition.missedLimits.some((limit) => limit.score === state.score && limit.statistic === statistic);
      return element(statistic === overall ? 'b' : 'span', { className: missed ? 'failed' : '' },
                     valueText(rendition.statistic(state.score, statistic)));
    };
    return { title: capitalised(statisticText(statistic)), cell, className: [overall, tail].includes(statistic) ? '' : 'minor' };
  }

  fill() {
    const conditions = ({ facts }) => own(facts.conditions, state.score) ?? '';
    const name = (rendition) => element('label', { className: 'name', title: rendition.facts.path },
                                        this.boxes.get(rendition), badgeOf(rendition), rendition.name);
    const columns = [
      { title: 'Rendition', cell: name },
      { title: 'Size', cell: ({ facts }) => sizeText(facts), className: 'minor' },
      { title: 'Bitrate', cell: ({ facts }) => bitrateText(facts.bitrate), className: 'minor' },
      ...this.statistics().map((statistic) => this.statisticColumn(statistic)),
    ];
    if (renditions.some(conditions)) columns.push({ title: 'For', cell: conditions, className: 'minor' });
    if (renditions.some(outcomeOf)) {
      columns.push({ title: 'Limits', cell: (each) => element('span', { className: `pill ${outcomeOf(each)}` }, outcomeOf(each)) });
    }
    // A row that is replaced under the pointer is never told that the pointer has left.
    highlight(null);
    fillTable(byId('renditions'), columns, renditions).forEach((row, i) => highlighting(row, renditions[i]));
    byId('renditions-score').textContent = labelOf(state.score);
  }

  /** @returns {Array[]} */
  rows() {
    const statistics = this.statistics();
    return [
      ['rendition', 'width', 'height', 'bitrate', 'score', ...statistics, 'limits'],
      ...renditions.map((rendition) => {
        const { name, width, height, bitrate } = rendition.facts;
        const values = statistics.map((statistic) => rendition.statistic(state.score, statistic));
        return [name, width, height, bitrate, state.score, ...values, outcomeOf(rendition)];
      }),
    ];
  }
}
