// Binds the pointer, the wheel, the keys and the buttons to the timeline.

/** @type {(event: WheelEvent) => number} A factor above 1 zooms out. Wheels step much further than touchpads, so the step is bounded. */
function wheelFactor({ deltaY }) {
  const [LARGEST_STEP, STEPS_PER_E_FOLD] = [40, 100];
  return Math.exp(clamp(deltaY, -LARGEST_STEP, LARGEST_STEP) / STEPS_PER_E_FOLD);
}

// An arrow key pans by this share of what is in view.
const PAN_STEP = 0.2;

class TimelineControls {
  /** @param {Timeline} plot */
  constructor(plot) {
    const { node, view } = plot;
    this.plot = plot;
    this.drag = null;
    node.addEventListener('pointerdown', (event) => this.startDrag(event));
    node.addEventListener('pointerup', (event) => this.endDrag(event));
    node.addEventListener('pointercancel', () => (this.drag = null));
    node.addEventListener('dblclick', () => view.showAll());
    node.addEventListener('wheel', (event) => this.turnWheel(event), { passive: false });
    const [zoomIn, zoomOut, showAll] = [() => view.zoom(0.5), () => view.zoom(2), () => view.showAll()];
    bindKeys(node, {
      ArrowLeft: () => view.pan(-PAN_STEP),
      ArrowRight: () => view.pan(PAN_STEP),
      '+': zoomIn,
      '=': zoomIn,
      '-': zoomOut,
      Escape: showAll,
      ',': () => this.step(-1),
      '.': () => this.step(1),
    });
    byId('zoom-in').onclick = zoomIn;
    byId('zoom-out').onclick = zoomOut;
    byId('zoom-reset').onclick = showAll;
  }

  /** @param {number} frames Steps this far from the open frame. If that is out of view, the middle frame opens instead. */
  step(frames) {
    const { chosen, frame } = state;
    const { view } = this.plot;
    const inView = frame !== null && view.contains(chosen.positionOf(frame));
    const wanted = inView ? chosen.indexOf(frame) + frames : chosen.nearestIndex((view.edges[0] + view.edges[1]) / 2);
    const index = clamp(wanted, 0, chosen.positions.length - 1);
    if (!view.contains(chosen.positions[index])) view.pan(frames / 2);
    update({ frame: chosen.frameAt(index) });
  }

  /** @param {PointerEvent} event */
  startDrag(event) {
    if (event.button !== 0) return;
    this.plot.node.setPointerCapture(event.pointerId);
    this.drag = { from: this.plot.pointer(event)[0], edges: this.plot.view.edges, pans: event.shiftKey };
  }

  /** @param {number} x */
  moveDrag(x) {
    const { box, view, marks } = this.plot;
    const { from, edges, pans } = this.drag;
    if (pans) view.pan((from - x) / (box.right - box.left), edges);
    else marks.append(area(corners(from, box.top, x, box.bottom), THEME.accent, 0.15));
  }

  /** @param {PointerEvent} event */
  endDrag(event) {
    const LEAST_DRAG = 5;
    const { drag, plot } = this;
    this.drag = null;
    if (!drag || drag.pans) return;
    const [x, y] = plot.pointer(event);
    if (Math.abs(x - drag.from) < LEAST_DRAG) this.click(x, y);
    else plot.view.show(plot.valueAt(Math.min(x, drag.from)), plot.valueAt(Math.max(x, drag.from)));
  }

  /** @type {(x: number, y: number) => void} Opens the finding or the worst frame that is there. */
  click(x, y) {
    const REACH = 14;
    const { plot } = this;
    const distance = ({ centre }) => Math.hypot(centre[0] - x, centre[1] - y);
    const nearest = leastBy(plot.rings, distance);
    const finding = y < plot.box.top && plot.findingsAt(x).at(-1);
    if (finding) openFinding(finding);
    else if (nearest && distance(nearest) < REACH) choose(nearest.rendition, { frame: nearest.frame });
  }

  /** @param {WheelEvent} event A plain turn is left to scroll the page. A pinch arrives with the Control key set. */
  turnWheel(event) {
    const { plot } = this;
    if (event.ctrlKey || event.metaKey) plot.view.zoom(wheelFactor(event), plot.valueAt(plot.pointer(event)[0]));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) plot.view.pan(event.deltaX / plot.node.clientWidth);
    else return;
    event.preventDefault();
  }
}
