// Scores over time. Where frames outnumber pixels, each column shows their mean and their whole span, so
// that drawing stays quick and no dip is lost.

const CLOCK_STEPS = [10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

function positionAxis(low, high) {
  const ticks = (count) => {
    const least = (high - low) / count;
    if (!timed) return multiples(roundStep(Math.max(least, 1)), low, high).map((at) => [at, countText(at)]);
    const step = least <= 5 ? roundStep(least) : CLOCK_STEPS.find((s) => s >= least) ?? 3600 * Math.ceil(least / 3600);
    const decimals = clamp(-Math.floor(Math.log10(step)), 0, 3);
    return multiples(step, low, high).map((at) => [at, clockText(at, decimals)]);
  };
  return { low, high, ticks };
}

class Timeline extends Plot {
  constructor() {
    super('timeline');
    const first = Math.min(...renditions.map((r) => r.positions[0]));
    const last = Math.max(...renditions.map((r) => r.positions.at(-1)));
    this.whole = [first, last > first ? last : first + 1];
    this.view = this.whole;
    const gaps = Math.max(...renditions.map((r) => r.positions.length - 1), 1);
    this.frameSpan = (this.whole[1] - first) / gaps;

    this.node.addEventListener('pointerdown', (event) => this.startDrag(event));
    this.node.addEventListener('pointerup', (event) => this.endDrag(event));
    this.node.addEventListener('pointercancel', () => (this.drag = null));
    this.node.addEventListener('dblclick', () => this.show(...this.whole));
    this.node.addEventListener('wheel', (event) => this.turnWheel(event), { passive: false });
    this.node.addEventListener('keydown', (event) => this.pressKey(event));
    byId('zoom-in').onclick = () => this.zoom(0.5);
    byId('zoom-out').onclick = () => this.zoom(2);
    byId('zoom-reset').onclick = () => this.show(...this.whole);
  }

  // Keeps the view within the clip, and at least a few frames wide.
  show(low, high) {
    const [first, last] = this.whole;
    const span = Math.min(Math.max(high - low, 4 * this.frameSpan), last - first);
    const start = clamp((low + high - span) / 2, first, last - span);
    this.view = span < last - first ? [start, start + span] : this.whole;
    this.draw();
  }

  showAround(position) {
    const reach = Math.min(60 * this.frameSpan, (this.whole[1] - this.whole[0]) / 8);
    this.show(position - reach, position + reach);
    this.node.scrollIntoView({ block: 'center' });
  }

  zoom(factor, centre = (this.view[0] + this.view[1]) / 2) {
    this.show(...this.view.map((edge) => centre + (edge - centre) * factor));
  }

  pan(share, view = this.view) {
    this.show(...view.map((edge) => edge + share * (view[1] - view[0])));
  }

  startDrag(event) {
    if (event.button !== 0) return;
    this.node.setPointerCapture(event.pointerId);
    this.drag = { from: this.pointer(event)[0], view: this.view, pans: event.shiftKey };
  }

  endDrag(event) {
    const { drag } = this;
    this.drag = null;
    const [x] = this.pointer(event);
    if (!drag || drag.pans || Math.abs(x - drag.from) < 5) return;
    this.show(this.valueAt(Math.min(x, drag.from)), this.valueAt(Math.max(x, drag.from)));
  }

  // A plain turn of the wheel is left to scroll the page. A pinch arrives with the Control key set.
  turnWheel(event) {
    if (event.ctrlKey || event.metaKey) {
      this.zoom(Math.exp(clamp(event.deltaY, -40, 40) / 100), this.valueAt(this.pointer(event)[0]));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.pan(event.deltaX / this.node.clientWidth);
    } else {
      return;
    }
    event.preventDefault();
  }

  pressKey(event) {
    const action = {
      ArrowLeft: () => this.pan(-0.2),
      ArrowRight: () => this.pan(0.2),
      '+': () => this.zoom(0.5),
      '-': () => this.zoom(2),
      Escape: () => this.show(...this.whole),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    action();
    event.preventDefault();
  }

  // The frames in view, and one beyond each edge, in groups of two pixels' width.
  groups(rendition) {
    const { positions } = rendition;
    const { values } = rendition.series(state.score);
    const [low, high] = this.view;
    const width = (2 * (high - low)) / this.node.clientWidth;
    const end = Math.min(lowerBound(positions, high) + 1, positions.length);
    const groups = [];
    for (let i = Math.max(lowerBound(positions, low) - 1, 0); i < end; ) {
      const first = i;
      const edge = (Math.floor(positions[i] / width) + 1) * width;
      let [min, max, sum, count] = [Infinity, -Infinity, 0, 0];
      do {
        const value = values[i];
        if (Number.isFinite(value)) {
          if (value < min) min = value;
          if (value > max) max = value;
          sum += value;
          ++count;
        }
      } while (++i < end && positions[i] < edge);
      if (count > 0) groups.push({ at: (positions[first] + positions[i - 1]) / 2, min, max, mean: sum / count });
    }
    return groups;
  }

  draw() {
    const lines = shownRenditions().map((rendition) => [rendition, this.groups(rendition)]);
    const all = lines.flatMap(([, groups]) => groups);
    this.begin(
      positionAxis(...this.view),
      paddedAxis(all.reduce((low, g) => Math.min(low, g.min), Infinity),
                 all.reduce((high, g) => Math.max(high, g.max), -Infinity)));
    for (const [{ colour }, groups] of lines) {
      const edge = (name) => groups.map((group) => [this.x(group.at), this.y(group[name])]);
      this.shade(this.ink, [...edge('max'), ...edge('min').reverse()], colour, 0.25);
      this.stroke(this.ink, edge('mean'), colour, 1.5);
      if (groups.length < this.node.clientWidth / 16) {
        for (const [x, y] of edge('mean')) this.dot(this.ink, x, y, colour, 3);
      }
    }
    for (const [rendition] of state.score === summary.score ? lines : []) {
      for (const moment of rendition.facts.worst) {
        this.dot(this.ink, this.x(rendition.positionOf(moment)), this.y(moment.score), rendition.colour, 3.5, true);
      }
    }
    byId('view').textContent = this.view.map(positionText).join(' to ');
    byId('zoom-out').disabled = byId('zoom-reset').disabled = this.view === this.whole;
  }

  hover(event, x) {
    if (this.drag?.pans) {
      this.pan((this.drag.from - x) / (this.box.right - this.box.left), this.drag.view);
    } else if (this.drag) {
      const { top, bottom } = this.box;
      const { from } = this.drag;
      this.shade(this.marks, [[from, top], [x, top], [x, bottom], [from, bottom]], themeColour('--accent'), 0.15);
    } else {
      this.describe(event, this.valueAt(x));
    }
  }

  // Renditions may differ in length and rate, so each answers with its own nearest frame.
  describe(event, position) {
    const hits = shownRenditions().map((rendition) => {
      const index = rendition.nearestIndex(position);
      const at = rendition.positions[index];
      return { rendition, at, frame: rendition.frameAt(index), value: rendition.series(state.score).values[index] };
    });
    if (hits.length === 0) return;
    const nearest = hits.reduce((a, b) => (Math.abs(b.at - position) < Math.abs(a.at - position) ? b : a));
    this.markColumn(this.x(nearest.at));
    for (const { rendition, at, value } of hits) this.dot(this.marks, this.x(at), this.y(value), rendition.colour);
    const title = `${timed ? `${clockText(nearest.at)} · ` : ''}frame ${countText(nearest.frame)}`;
    showTooltip(event, title, hits.map(({ rendition: { colour, name }, frame, value }) => ({
      colour,
      label: frame === nearest.frame ? name : `${name}, frame ${countText(frame)}`,
      value: scoreText(value),
    })));
  }
}
