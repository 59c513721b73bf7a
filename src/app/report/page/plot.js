// Holds what the charts share: a drawing with axes, a layer for the pointer's marks, and the tooltip.

const TICK_SPACING = { x: 80, y: 36 };
const TICK_LENGTH = 4;
const LABEL_GAP = 8;
const X_LABELS_HEIGHT = 22;

/**
 * @param {{clientX: number, clientY: number}} pointer
 * @param {string} title
 * @param {{key?: Node, name: string, value?: string, nearest?: boolean}[]} rows A key is a swatch or a badge.
 */
function showTooltip({ clientX, clientY }, title, rows) {
  const GAP = 16;
  const tooltip = byId('tooltip');
  const row = ({ key, name, value, nearest }) =>
    element('p', { className: nearest ? 'nearest' : '' }, key, name, element('b', {}, value));
  tooltip.replaceChildren(element('p', { className: 'muted' }, title), ...rows.map(row));
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = clientX + width + 2 * GAP < innerWidth ? clientX + GAP : clientX - GAP - width;
  const top = clamp(clientY - height / 2, 0, innerHeight - height);
  tooltip.style.transform = `translate(${Math.max(left, 0)}px, ${top}px)`;
}

// A chart defines draw(), which starts with begin(), and hover(event, x, y).
class Plot {
  /** @param {string} id */
  constructor(id) {
    this.node = byId(id);
    [this.drawing, this.marks] = ['drawing', 'marks'].map((name) =>
      this.node.appendChild(shape('svg', { class: name, 'aria-hidden': true, ...CHART_FONT })));
    this.node.addEventListener('pointermove', (event) => {
      this.clearMarks();
      if (this.box) this.hover(event, ...this.pointer(event));
    });
    this.node.addEventListener('pointerleave', () => this.clearMarks());
    // An observer also fires at its start, which makes the first drawing.
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  /** @type {(event: MouseEvent) => Point} */
  pointer(event) {
    const { left, top } = this.node.getBoundingClientRect();
    return [clamp(event.clientX - left, this.box.left, this.box.right), event.clientY - top];
  }

  clearMarks() {
    this.marks.replaceChildren();
    byId('tooltip').hidden = true;
  }

  /** @type {(value: number) => number} */
  x(value) {
    const { box, xAxis } = this;
    return box.left + ((value - xAxis.low) / (xAxis.high - xAxis.low)) * (box.right - box.left);
  }

  /** @type {(value: number) => number} */
  y(value) {
    const { box, yAxis } = this;
    return box.bottom - ((value - yAxis.low) / (yAxis.high - yAxis.low)) * (box.bottom - box.top);
  }

  /** @type {(x: number) => number} */
  valueAt(x) {
    const { box, xAxis } = this;
    return xAxis.low + ((x - box.left) / (box.right - box.left)) * (xAxis.high - xAxis.low);
  }

  /**
   * Clears the chart and draws its axes. What is then put into `ink` is cut off at the sides of their box.
   * @param {Axis} xAxis
   * @param {Axis} yAxis
   * @param {{left?: number, top?: number, right?: number, bottom?: number}} room Pixels to keep free around the axes.
   */
  begin(xAxis, yAxis, { left = 0, top = 0, right = 0, bottom = 0 } = {}) {
    const EDGE = 6;
    const { clientWidth: width, clientHeight: height } = this.node;
    const box = { top: top + EDGE, bottom: height - bottom - X_LABELS_HEIGHT };
    const yTicks = yAxis.ticks(Math.max((box.bottom - box.top) / TICK_SPACING.y, 2));
    box.left = Math.ceil(Math.max(left, ...yTicks.map(([, text]) => textWidth(text) + LABEL_GAP + 1)));
    box.right = Math.max(width - right - EDGE, box.left + 1);
    Object.assign(this, { box, xAxis, yAxis });

    const grid = shape('g', { class: 'grid' });
    for (const [value, text] of yTicks) {
      const y = Math.round(this.y(value)) + 0.5;
      grid.append(line([[box.left, y], [box.right, y]], THEME.line), label([box.left - LABEL_GAP, y], text, 'end'));
    }
    for (const [value, text] of xAxis.ticks(Math.max((box.right - box.left) / TICK_SPACING.x, 2))) {
      const x = Math.round(this.x(value)) + 0.5;
      grid.append(line([[x, box.top], [x, box.bottom + TICK_LENGTH]], THEME.line));
      if (x + textWidth(text) / 2 <= width) grid.append(label([x, box.bottom + LABEL_HEIGHT], text, 'middle'));
    }
    const span = box.right - box.left;
    this.ink = shape('svg', { x: box.left, width: span, height, viewBox: `${box.left} 0 ${span} ${height}` });
    this.drawing.replaceChildren(grid, this.ink);
    this.marks.replaceChildren();
  }

  /** @type {(x: number, colour?: string, more?: Object) => SVGElement} Returns a line from the top of the axes to their bottom. */
  column(x, colour = THEME.muted, more = {}) {
    return line([[x, this.box.top], [x, this.box.bottom]], colour, 1, more);
  }

  /** @type {(value: number, colour: string) => SVGElement} */
  limitLine(value, colour) {
    const y = this.y(value);
    return line([[this.box.left, y], [this.box.right, y]], colour, 1.25, { 'stroke-dasharray': LIMIT_DASHES });
  }
}
