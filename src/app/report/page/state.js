// Holds what the reader has chosen. The parts of the page change it and watch it, and need not know each other.

// The page opens on a rendition that fails, if one does, since that is what the reader will ask about.
const firstChosen = worstRendition(renditions.filter(({ missedLimits }) => missedLimits.length > 0), summary.score)
  ?? worstRendition(renditions, summary.score);

const state = {
  score: summary.score,
  // The charts draw these renditions.
  visible: new Set(renditions),
  // The worst frames, the scenes and the bits are shown for this rendition, of which one frame may be open.
  chosen: firstChosen,
  frame: firstChosen.worst(summary.score)[0]?.frame ?? null,
  // The reader last asked the timeline to show these frames of the chosen rendition, as [first, end].
  span: null,
};

const watchers = [];

/** @type {(names: string[], react: () => void) => void} Calls `react` whenever one of those members is set. */
function watch(names, react) {
  watchers.push({ names, react });
}

/** @param {Partial<typeof state>} changes */
function update(changes) {
  Object.assign(state, changes);
  for (const { names, react } of watchers) {
    if (names.some((name) => name in changes)) react();
  }
}

/** @type {(rendition: Rendition, score?: string) => ?number} */
const worstFrameOf = (rendition, score = state.score) => rendition.worst(score)[0]?.frame ?? null;

/** @type {(rendition: Rendition, changes?: Partial<typeof state>) => void} Opens the worst frame, unless the changes name another. */
function choose(rendition, changes = {}) {
  const shown = state.visible.has(rendition) ? {} : { visible: new Set([...state.visible, rendition]) };
  update({ chosen: rendition, frame: worstFrameOf(rendition, changes.score), ...shown, ...changes });
}

/** @type {() => Rendition[]} */
const shownRenditions = () => renditions.filter((rendition) => state.visible.has(rendition) && rendition.series(state.score));

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** @type {(card: HTMLElement, focused?: HTMLElement) => void} The focus goes along, so that the keyboard carries on from there. */
function goTo(card, focused = card) {
  card.scrollIntoView({ block: 'start' });
  focused.focus({ preventScroll: true });
}
