// The stage is the canvas that shows a frame. It zooms and pans, and paints pictures, full-size details and heat maps.

// The zoom counts the screen's own pixels to one of the frame's, so that whole zooms give pixels of even size.
const LARGEST_ZOOM = 32;

/** @type {(a: {window: number[]}, b: {window: number[]}) => boolean} */
const sameWindow = (a, b) => a.window.every((value, i) => value === b.window[i]);

class Stage {
  #images = new Map();
  #heat = new Map();

  /** @type {(canvas: HTMLCanvasElement, onChange: () => void) => Stage} */
  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.context = canvas.getContext('2d');
    this.onChange = onChange;
    this.frame = { width: 1, height: 1 };
    this.grid = { columns: 1, rows: 1 };
    // The magnification is null while the whole frame is in view.
    this.magnification = null;
    this.centre = [0, 0];
  }

  /** @param {{width: number, height: number}} frame A new frame resets the zoom, and frees the previous frame's pictures. */
  setFrame(frame) {
    if (frame === this.frame) return;
    this.frame = frame;
    this.magnification = null;
    this.#images.clear();
    this.#heat.clear();
  }

  /** @type {(source: string) => ?HTMLImageElement} Returns null until the image has loaded, and then the stage is drawn again. */
  image(source) {
    if (!this.#images.has(source)) this.#images.set(source, element('img', { src: source, onload: this.onChange }));
    const image = this.#images.get(source);
    return image.complete && image.naturalWidth > 0 ? image : null;
  }

  /** @returns {boolean} */
  get loading() {
    return [...this.#images.values()].some(({ complete }) => !complete);
  }

  /** @returns {[number, number]} The size of one picture's part of the canvas. */
  get pane() {
    return [Math.floor(this.canvas.width / this.grid.columns), Math.floor(this.canvas.height / this.grid.rows)];
  }

  /** @returns {number} */
  get fittingZoom() {
    return Math.min(this.pane[0] / this.frame.width, this.pane[1] / this.frame.height);
  }

  /** @returns {number} */
  get zoom() {
    return this.magnification ?? this.fittingZoom;
  }

  /** @returns {Point} Where the frame's corner lies within a pane. */
  get origin() {
    return this.pane.map((length, axis) => Math.round(length / 2 - this.centre[axis] * this.zoom));
  }

  /** @returns {number[]} The part of the frame that is in view, as [x, y, width, height]. */
  get visibleRegion() {
    const [width, height] = [this.frame.width, this.frame.height].map((length, axis) => Math.min(this.pane[axis] / this.zoom, length));
    return [this.centre[0] - width / 2, this.centre[1] - height / 2, width, height];
  }

  /** @type {(zoom: number, anchor?: Point) => void} The anchor keeps its place. It is an offset from the middle of a pane. */
  zoomTo(zoom, anchor = [0, 0]) {
    const before = this.zoom;
    this.magnification = zoom > this.fittingZoom && this.fittingZoom < LARGEST_ZOOM ? Math.min(zoom, LARGEST_ZOOM) : null;
    this.pan(anchor.map((offset) => offset * (this.zoom / before - 1)));
  }

  /** @param {1|-1} direction The zoom goes to the next power of two. */
  zoomStep(direction) {
    const level = Math.log2(this.zoom);
    this.zoomTo(2 ** (direction > 0 ? Math.floor(level) + 1 : Math.ceil(level) - 1));
  }

  /** @param {number[]} region The zoom becomes the whole number at which the region best fills the pane. */
  zoomToRegion([x, y, width, height]) {
    const fitting = Math.min(this.pane[0] / width, this.pane[1] / height);
    this.centre = [x + width / 2, y + height / 2];
    this.zoomTo(Math.round(fitting) > this.fittingZoom ? Math.round(fitting) : fitting);
  }

  /** @param {Point} offset This is in pixels of the canvas. */
  pan(offset) {
    this.centre = this.centre.map((at, axis) => at + offset[axis] / this.zoom);
    this.onChange();
  }

  /** @param {{columns: number, rows: number}} grid Clears the canvas for that many panes, and keeps the view within the frame. */
  begin(grid) {
    const { canvas } = this;
    const { width, height } = canvas.getBoundingClientRect();
    Object.assign(canvas, { width: Math.max(Math.round(width * devicePixelRatio), 2), height: Math.max(Math.round(height * devicePixelRatio), 2) });
    this.grid = grid;
    const [, , ...visible] = this.visibleRegion;
    this.centre = [this.frame.width, this.frame.height].map((length, axis) =>
      clamp(this.centre[axis], visible[axis] / 2, length - visible[axis] / 2));
  }

  /**
   * @param {number} index Which pane to paint in.
   * @param {() => void} paint
   * @param {number} from The share of the pane's width, from the left, that is to stay as it is.
   */
  inPane(index, paint, from = 0) {
    const { context } = this;
    const [width, height] = this.pane;
    context.save();
    context.translate((index % this.grid.columns) * width, Math.floor(index / this.grid.columns) * height);
    context.beginPath();
    context.rect(Math.round(from * width), 0, width - Math.round(from * width), height);
    context.clip();
    paint();
    context.restore();
  }

  /** @type {(region?: number[]) => number[]} Returns where a region of the frame lies within a pane. */
  placed([x, y, width, height] = [0, 0, this.frame.width, this.frame.height]) {
    const { origin, zoom } = this;
    return [origin[0] + x * zoom, origin[1] + y * zoom, width * zoom, height * zoom];
  }

  /** @type {(source: string, region?: number[]) => void} Enlarged pixels stay square, since smoothing would hide faults. */
  paintImage(source, region) {
    const image = this.image(source);
    if (!image) return;
    const target = this.placed(region);
    Object.assign(this.context, { imageSmoothingEnabled: this.zoom < 1, imageSmoothingQuality: 'high' });
    this.context.drawImage(image, ...target);
  }

  /** @type {(picture: Picture, other: Picture) => void} A detail that the other picture lacks is left out, to keep the comparison fair. */
  paintPicture(picture, other) {
    this.paintImage(picture.whole);
    for (const detail of picture.details) {
      if (other.details.some((each) => sameWindow(each, detail))) this.paintImage(detail.image, detail.window);
    }
  }

  /** @param {HeatMap} map The picture below it turns grey and dim, so that colour and brightness are the map's. */
  paintHeat(map) {
    const { context } = this;
    const grey = this.image(map.image);
    if (!grey) return;
    if (!this.#heat.has(map)) this.#heat.set(map, colouredMap(grey, bulk.maps[map.id]));
    Object.assign(context, { globalCompositeOperation: 'saturation', fillStyle: 'grey' }).fillRect(...this.placed());
    Object.assign(context, { globalCompositeOperation: 'source-over', fillStyle: '#2223' }).fillRect(...this.placed());
    Object.assign(context, { imageSmoothingEnabled: true, imageSmoothingQuality: 'low' }).drawImage(this.#heat.get(map), ...this.placed());
  }

  /** @type {(region: number[], dashed: boolean) => void} The outline is white on black to show on any picture, and lies outside the region. */
  paintOutline(region, dashed) {
    const DASH = 5;
    const { context } = this;
    const lineWidth = Math.ceil(devicePixelRatio) * (dashed ? 1 : 2);
    const [x, y, width, height] = this.placed(region).map(Math.round);
    const outline = [x - lineWidth / 2, y - lineWidth / 2, width + lineWidth, height + lineWidth];
    context.setLineDash([]);
    Object.assign(context, { strokeStyle: '#0009', lineWidth: dashed ? lineWidth : 2 * lineWidth }).strokeRect(...outline);
    context.setLineDash(dashed ? [DASH * lineWidth] : []);
    Object.assign(context, { strokeStyle: '#fff', lineWidth }).strokeRect(...outline);
  }
}
