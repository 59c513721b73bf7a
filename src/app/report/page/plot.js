// What the charts share: a canvas with axes, a layer for the pointer's marks, and the tooltip.

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, i) => (first + i) * step + 0);
}

// An axis is its range, and ticks(count) to give at most about that many [value, label] pairs.
function numberAxis(low, high, unit = '') {
  const ticks = (count) => {
    const step = roundStep((high - low) / count);
    const decimals = clamp(-Math.floor(Math.log10(step)), 0, 8);
    return multiples(step, low, high).map((value) => [value, value.toFixed(decimals) + unit]);
  };
  return { low, high, ticks };
}

// With room around the values, which may be all the same, or none.
function paddedAxis(low, high) {
  if (low > high) return numberAxis(0, 1);
  const margin = (high - low) * 0.06 || Math.abs(high) * 0.01 || 1;
  return numberAxis(low - margin, high + margin);
}

// Its values are the logarithms of bitrates.
function bitrateAxis(low, high) {
  const ticks = (count) => {
    const decades = multiples(1, Math.floor(low), high);
    const factors = (high - low) * 3 > count ? [1] : [1, 2, 5];
    const round = decades.flatMap((decade) => factors.map((factor) => factor * 10 ** decade));
    const rates = high - low > 0.8 ? round : numberAxis(10 ** low, 10 ** high).ticks(count / 2).map(([rate]) => rate);
    return rates.map((rate) => [Math.log10(rate), bitrateText(rate)]).filter(([at]) => at >= low && at <= high);
  };
  return { low, high, ticks };
}

function showTooltip(event, title, rows) {
  const tooltip = byId('tooltip');
  const row = ({ colour = 'transparent', label, value }) =>
    element('p', {}, element('span', { className: 'swatch', style: { background: colour } }), label,
            element('b', {}, value));
  tooltip.replaceChildren(element('p', { className: 'muted' }, title), ...rows.map(row));
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = event.clientX + width + 40 < innerWidth ? event.clientX + 16 : event.clientX - 16 - width;
  const top = clamp(event.clientY - height / 2, 0, innerHeight - height);
  tooltip.style.transform = `translate(${Math.max(left, 0)}px, ${top}px)`;
}

// A chart defines draw(), which starts with begin(), and hover(event, x, y).
class Plot {
  constructor(id) {
    this.node = byId(id);
    [this.ink, this.marks] = [0, 1].map(() => this.node.appendChild(element('canvas', {})).getContext('2d'));
    this.node.addEventListener('pointermove', (event) => {
      this.clearMarks();
      if (this.box) this.hover(event, ...this.pointer(event));
    });
    this.node.addEventListener('pointerleave', () => this.clearMarks());
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  pointer(event) {
    const { left, top } = this.node.getBoundingClientRect();
    return [clamp(event.clientX - left, this.box.left, this.box.right), event.clientY - top];
  }

  clearMarks() {
    this.marks.clearRect(0, 0, this.node.clientWidth, this.node.clientHeight);
    byId('tooltip').hidden = true;
  }

  x(value) {
    const { box, xAxis } = this;
    return box.left + ((value - xAxis.low) / (xAxis.high - xAxis.low)) * (box.right - box.left);
  }

  y(value) {
    const { box, yAxis } = this;
    return box.bottom - ((value - yAxis.low) / (yAxis.high - yAxis.low)) * (box.bottom - box.top);
  }

  valueAt(x) {
    const { box, xAxis } = this;
    return xAxis.low + ((x - box.left) / (box.right - box.left)) * (xAxis.high - xAxis.low);
  }

  // Clears the canvas, draws the axes and clips to their box.
  begin(xAxis, yAxis) {
    const { clientWidth: width, clientHeight: height } = this.node;
    for (const context of [this.ink, this.marks]) {
      context.canvas.width = Math.round(width * devicePixelRatio);
      context.canvas.height = Math.round(height * devicePixelRatio);
      context.scale(devicePixelRatio, devicePixelRatio);
    }
    const { ink } = this;
    Object.assign(ink, {
      font: `11px ${getComputedStyle(this.node).fontFamily}`,
      fillStyle: themeColour('--muted'),
      strokeStyle: themeColour('--line'),
      lineJoin: 'round',
      textBaseline: 'middle',
      textAlign: 'right',
    });
    const yTicks = yAxis.ticks(Math.max(height / 36, 2));
    const left = Math.ceil(Math.max(...yTicks.map(([, label]) => ink.measureText(label).width), 16)) + 9;
    const box = { left, right: Math.max(width - 4, left + 1), top: 6, bottom: height - 22 };
    Object.assign(this, { box, xAxis, yAxis });

    for (const [value, label] of yTicks) {
      const y = Math.round(this.y(value)) + 0.5;
      this.stroke(ink, [[left, y], [box.right, y]]);
      ink.fillText(label, left - 8, y);
    }
    ink.textAlign = 'center';
    for (const [value, label] of xAxis.ticks(Math.max(width / 80, 2))) {
      const x = Math.round(this.x(value)) + 0.5;
      const half = ink.measureText(label).width / 2;
      this.stroke(ink, [[x, box.top], [x, box.bottom + 4]]);
      if (x + half <= width) ink.fillText(label, x, box.bottom + 14);
    }
    ink.beginPath();
    ink.rect(left, 0, box.right - left, box.bottom + 1);
    ink.clip();
  }

  trace(context, points) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
  }

  stroke(context, points, strokeStyle = context.strokeStyle, lineWidth = 1) {
    this.trace(context, points);
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }

  shade(context, points, fillStyle, globalAlpha) {
    this.trace(context, points);
    Object.assign(context, { fillStyle, globalAlpha }).fill();
    context.globalAlpha = 1;
  }

  dot(context, x, y, colour, radius = 4, hollow = false) {
    const card = themeColour('--card');
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: hollow ? card : colour, strokeStyle: hollow ? colour : card, lineWidth: 1.5 });
    context.fill();
    context.stroke();
  }

  markColumn(x) {
    this.stroke(this.marks, [[x, this.box.top], [x, this.box.bottom]], themeColour('--muted'));
  }
}
