// Binds the pointer, the wheel, the keys and the buttons to the viewer.

/** @type {(viewer: Viewer, event: MouseEvent) => Point} Returns the pointer's offset from the middle of its pane, in pixels of the canvas. */
function paneOffset({ stage }, { clientX, clientY }) {
  const { left, top } = stage.canvas.getBoundingClientRect();
  return [clientX - left, clientY - top].map((at, axis) => ((at * devicePixelRatio) % stage.pane[axis]) - stage.pane[axis] / 2);
}

/** @param {Viewer} viewer A drag pans a zoomed picture. On the wipe's handle, or with nothing to pan, it moves the wipe. */
function bindViewerPointer(viewer) {
  const { stage } = viewer;
  const node = byId('stage');
  let drag = null;
  const move = (event) => {
    if (!drag) return;
    const { left, width } = node.getBoundingClientRect();
    if (drag.wipes) viewer.set({ split: clamp((event.clientX - left) / width, 0, 1) });
    else stage.pan([drag.last.clientX - event.clientX, drag.last.clientY - event.clientY].map((step) => step * devicePixelRatio));
    drag.last = event;
  };
  node.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    node.setPointerCapture(event.pointerId);
    drag = { last: event, wipes: viewer.mode === 'wipe' && (event.target === byId('wipe') || stage.magnification === null) };
  });
  node.addEventListener('pointermove', move);
  for (const type of ['pointerup', 'pointercancel']) node.addEventListener(type, () => (drag = null));
  node.addEventListener('dblclick', (event) => stage.zoomTo(2 ** (Math.round(Math.log2(stage.zoom)) + 1), paneOffset(viewer, event)));
  node.addEventListener('wheel', (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    stage.zoomTo(stage.zoom / wheelFactor(event), paneOffset(viewer, event));
    event.preventDefault();
  }, { passive: false });
}

/** @param {Viewer} viewer */
function bindViewerControls(viewer) {
  const WIPE_STEP = 0.05;
  const { stage } = viewer;
  const clicks = {
    magnify: () => stage.zoomStep(1),
    reduce: () => stage.zoomStep(-1),
    fit: () => stage.zoomTo(0),
    'worst-place': () => viewer.worstPlace && stage.zoomToRegion(viewer.worstPlace),
    'flicker-play': () => viewer.set({ playing: !viewer.playing }),
    flip: () => viewer.flip(),
    'full-screen': () => (document.fullscreenElement ? document.exitFullscreen() : byId('viewer').requestFullscreen()),
  };
  for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
  byId('full-screen').hidden = !document.fullscreenEnabled;
  for (const button of byId('modes').children) button.onclick = () => viewer.set({ wantedMode: button.value });
  byId('first-picture').onchange = ({ target }) => viewer.set({ rival: renditions[target.value] ?? null });
  byId('second-picture').onchange = ({ target }) => {
    const { frame } = viewer.view.still.views.find(({ rendition }) => rendition === +target.value);
    // The next rendition may have a heat map, which must not replace the comparison that the reader is making.
    viewer.wantedMode = viewer.mode;
    choose(renditions[target.value], { frame });
  };

  const pan = (across, down) => () => stage.pan([across * PAN_STEP * stage.pane[0], down * PAN_STEP * stage.pane[1]]);
  bindKeys(byId('stage'), {
    ArrowLeft: pan(-1, 0),
    ArrowRight: pan(1, 0),
    ArrowUp: pan(0, -1),
    ArrowDown: pan(0, 1),
    '+': clicks.magnify,
    '=': clicks.magnify,
    '-': clicks.reduce,
    Escape: clicks.fit,
    w: clicks['worst-place'],
    f: clicks.flip,
  });
  const wipeBy = (step) => () => viewer.set({ split: clamp(viewer.split + step, 0, 1) });
  bindKeys(byId('wipe'), { ArrowLeft: wipeBy(-WIPE_STEP), ArrowRight: wipeBy(WIPE_STEP), Home: wipeBy(-1), End: wipeBy(1) });
  bindViewerPointer(viewer);
}
