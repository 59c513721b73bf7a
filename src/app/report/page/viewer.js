// Shows one frame: under a heat map, or against another picture of it by wipe, by flicker or side by side.

// One change in this time stays well below the three flashes a second that can cause seizures.
const FLICKER_MILLISECONDS = 600;

const narrowScreen = matchMedia('(max-width: 700px)');

class Viewer {
  /** @param {() => void} onDraw */
  constructor(onDraw) {
    this.onDraw = onDraw;
    this.stage = new Stage(byId('picture'), () => this.draw());
    this.view = null;
    this.map = null;
    this.wantedMode = 'map';
    // This is the rendition to compare with, or null for the reference.
    this.rival = null;
    this.split = 0.5;
    this.flipped = false;
    this.playing = !reducedMotion.matches;
    this.timer = null;
    bindViewerControls(this);
    new ResizeObserver(() => this.draw()).observe(byId('picture'));
  }

  /** @returns {'map'|'wipe'|'flicker'|'side'} */
  get mode() {
    return this.wantedMode === 'map' && !this.map ? 'wipe' : this.wantedMode;
  }

  /** @returns {{name: string, picture: Picture}[]} The reference or other rendition comes first, and the chosen one second. */
  get sides() {
    const { still, picture } = this.view;
    const rival = still.views.find(({ rendition }) => renditions[rendition] === this.rival);
    return [
      rival ? { name: this.rival.name, picture: rival.picture } : { name: 'Reference', picture: still.reference },
      { name: state.chosen.name, picture },
    ];
  }

  /** @returns {Object[]} The chosen rendition's details that the other side has too. */
  get sharedDetails() {
    const [first, second] = this.sides.map(({ picture }) => picture.details);
    return second.flatMap((detail) => {
      const twin = first.find((each) => sameWindow(each, detail));
      return twin ? [{ ...detail, lossless: detail.lossless && twin.lossless }] : [];
    });
  }

  /** @returns {number[]|undefined} */
  get worstPlace() {
    const region = this.map?.region;
    const mapped = region && !fillsFrame(region, this.view.still) ? region : undefined;
    const detail = this.sharedDetails[0]?.window;
    return this.mode === 'map' ? mapped ?? detail : detail ?? mapped;
  }

  /** @param {Object|undefined} view This is a view of the chosen rendition, or undefined for none. */
  show(view) {
    this.view = view ?? null;
    byId('viewer').hidden = !view;
    if (view) {
      const owners = view.still.views.map(({ rendition }) => renditions[rendition]).sort((a, b) => a.number - b.number);
      if (this.rival === state.chosen || !owners.includes(this.rival)) this.rival = null;
      const option = (rendition, selected) => element('option', { value: rendition.number - 1, selected }, rendition.name);
      byId('first-picture').replaceChildren(element('option', { value: -1 }, 'Reference'),
                                            ...owners.filter((each) => each !== state.chosen).map((each) => option(each, each === this.rival)));
      byId('second-picture').replaceChildren(...owners.map((each) => option(each, each === state.chosen)));
      byId('pair').hidden = owners.length < 2;
      this.stage.setFrame(view.still);
    }
    this.set({ map: view ? mostTellingMap(view.maps, state.score) : null });
  }

  /** @param {Partial<Viewer>} changes */
  set(changes) {
    Object.assign(this, changes);
    clearInterval(this.timer);
    if (this.view && this.mode === 'flicker' && this.playing) {
      this.timer = setInterval(() => this.set({ flipped: !this.flipped }), FLICKER_MILLISECONDS);
    }
    this.draw();
  }

  // A flip by hand stops the flicker, or it would be undone at once.
  flip() {
    this.set({ wantedMode: 'flicker', playing: false, flipped: this.mode === 'flicker' ? !this.flipped : true });
  }

  draw() {
    if (!this.view) return;
    const { stage, mode } = this;
    const stacked = narrowScreen.matches;
    const grid = { columns: mode === 'side' && !stacked ? 2 : 1, rows: mode === 'side' && stacked ? 2 : 1 };
    const { width, height } = this.view.still;
    // Zoomed pictures fill panes of any shape, so side by side they keep the stage's full height.
    const columns = stage.magnification === null ? grid.columns : 1;
    byId('stage').style.aspectRatio = `${width * columns} / ${height * grid.rows}`;
    Object.assign(byId('stage').dataset, { mode, zoomed: stage.magnification !== null });
    stage.begin(grid);
    this.paint();
    this.fillControls();
    byId('stage').ariaBusy = stage.loading;
    this.onDraw();
  }

  paint() {
    const { stage, mode, map } = this;
    const pictures = this.sides.map(({ picture }) => picture);
    const side = (index) => () => {
      stage.paintPicture(pictures[index], pictures[1 - index]);
      if (mode === 'map') {
        stage.paintHeat(map);
        if (map.region && !fillsFrame(map.region, stage.frame)) stage.paintOutline(map.region, false);
      } else {
        for (const { window } of this.sharedDetails) stage.paintOutline(window, true);
      }
    };
    // Both sides load at once, so that the first flip has its picture.
    for (const { whole, details } of pictures) [whole, ...details.map(({ image }) => image)].forEach((source) => stage.image(source));
    stage.inPane(0, side(mode === 'map' || (mode === 'flicker' && !this.flipped) ? 1 : 0));
    if (mode === 'wipe') stage.inPane(0, side(1), this.split);
    if (mode === 'side') stage.inPane(1, side(1));
  }

  fillControls() {
    const { stage, mode, sides } = this;
    for (const button of byId('modes').children) setPressed(button, button.value === mode);
    byId('mode-map').hidden = !this.map;
    byId('flicker-controls').hidden = mode !== 'flicker';
    byId('flicker-play').textContent = this.playing ? 'Pause' : 'Play';
    byId('first-side').hidden = mode === 'map';
    const zoom = `${Math.round(100 * stage.zoom)}%`;
    // A screen reader announces the zoom whenever it is set, which would be at every flicker.
    if (byId('magnification').value !== zoom) byId('magnification').value = zoom;
    setEnabled(byId('magnify'), stage.zoom < LARGEST_ZOOM);
    for (const id of ['reduce', 'fit']) setEnabled(byId(id), stage.magnification !== null);
    setEnabled(byId('worst-place'), this.worstPlace !== undefined);

    const percent = Math.round(100 * this.split);
    Object.assign(byId('wipe'), { hidden: mode !== 'wipe', ariaValueNow: percent, ariaValueText: `${percent}% ${sides[0].name}` });
    byId('wipe').style.left = `${100 * this.split}%`;
    const single = { map: sides[1].name, flicker: sides[this.flipped ? 0 : 1].name }[mode];
    byId('first-name').textContent = single ?? sides[0].name;
    byId('second-name').textContent = single === undefined ? sides[1].name : '';
    byId('fidelity').textContent = [
      this.view.still.tone_mapped && 'This HDR frame is tone-mapped for display.',
      mode !== 'map' && this.fidelityText(),
    ].filter(Boolean).join(' ');
  }

  /** @returns {string} The text says which pixels can be trusted, since JPEG adds faults of its own. */
  fidelityText() {
    const { stage } = this;
    const smallest = leastBy(this.sides.map(({ picture }) => stage.image(picture.whole)).filter(Boolean), (image) => image.naturalWidth);
    const reduced = smallest?.naturalWidth < stage.frame.width ? `, reduced to ${smallest.naturalWidth}×${smallest.naturalHeight}` : '';
    const [x, y, width, height] = stage.visibleRegion;
    const overlap = ({ window: [left, top, across, down] }) =>
      Math.max(Math.min(x + width, left + across) - Math.max(x, left), 0) * Math.max(Math.min(y + height, top + down) - Math.max(y, top), 0);
    const inView = this.sharedDetails.filter((detail) => overlap(detail) > 0);
    if (inView.length === 0) return `All in view is JPEG${reduced}, which adds faults of its own.`;
    const quality = inView.every(({ lossless }) => lossless) ? `exact${stage.zoom < 1 ? ' from a zoom of 100%' : ''}` : 'JPEG at full size';
    if (inView.some((detail) => Math.round(overlap(detail)) >= Math.round(width * height))) return `All pixels in view are ${quality}.`;
    return `Pixels inside the dashed ${inView.length > 1 ? 'boxes' : 'box'} are ${quality}. The rest is JPEG${reduced}.`;
  }
}
