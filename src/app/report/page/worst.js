// Lists the chosen rendition's worst frames and its other frames with pictures, and shows the one that is open.

class WorstFrames {
  constructor() {
    this.viewer = new Viewer(() => fillScale(this.viewer));
    byId('locate').onclick = () => update({ span: [state.frame, state.frame + 1] });
    watch(['score', 'chosen'], () => this.listFrames());
    watch(['score', 'chosen', 'frame'], () => this.openFrame());
    this.listFrames();
    this.openFrame();
  }

  /** @type {(frame: number) => HTMLElement} */
  frameButton(frame) {
    const { chosen, score } = state;
    const view = chosen.viewOf(frame);
    const note = [view?.still.requested && 'asked for', findingAt(chosen, frame)?.title.toLowerCase()].filter(Boolean).join(', ');
    return element('button', { value: frame, onclick: () => update({ frame }) },
                   view && element('span', { className: 'pictured', role: 'img', ariaLabel: 'With pictures', title: 'With pictures' }),
                   element('b', {}, valueText(chosen.responseTo(score, frame))), ` at ${positionText(chosen.positionOf(frame))}`,
                   note && element('span', { className: 'note' }, ` · ${note}`));
  }

  listFrames() {
    const { chosen, score } = state;
    const worst = chosen.worst(score).map(({ frame }) => frame);
    const others = chosen.views.filter(({ frame }) => !worst.includes(frame));
    byId('worst-title').textContent = hasDirection(score) ? 'Worst frames' : 'Lowest frames';
    byId('worst-subject').textContent = [renditions.length > 1 && chosen.name, labelOf(score)].filter(Boolean).join(' · ');
    byId('moments').replaceChildren(...worst.map((frame) => this.frameButton(frame)));
    byId('other-frames').replaceChildren(...others.map(({ frame }) => this.frameButton(frame)));
    byId('other-frames-part').hidden = others.length === 0;
  }

  /** @returns {(Node|string)[]} */
  whyNoPictures() {
    if (state.frame === null) return ['No frame stands out.'];
    if (bulk.no_stills) return [asSentence(bulk.no_stills)];
    return ['The page has no pictures of this frame. To add them, run again with ', element('code', {}, `--show ${state.frame}`), '.'];
  }

  openFrame() {
    const { chosen, frame, score } = state;
    const view = chosen.viewOf(frame);
    for (const button of document.querySelectorAll('#moments button, #other-frames button')) setPressed(button, +button.value === frame);
    byId('locate').hidden = frame === null;
    byId('frame-name').textContent =
      frame === null ? '' : `Frame ${countText(frame)}${timed ? ` at ${clockText(chosen.positionOf(frame))}` : ''}`;
    byId('frame-facts').textContent = frame === null ? '' : [
      `${labelOf(score)} ${valueText(chosen.responseTo(score, frame))}`,
      codingText(chosen, chosen.indexOf(frame)),
    ].filter(Boolean).join(' · ');
    const finding = findingAt(chosen, frame);
    byId('frame-finding').hidden = !finding;
    if (finding) byId('frame-finding').replaceChildren(element('b', {}, `${finding.title}.`), ` ${finding.sentence}`);
    byId('no-pictures').hidden = Boolean(view);
    byId('no-pictures').replaceChildren(element('span', {}, ...this.whyNoPictures()));
    this.viewer.show(view);
    fillMaps(this.viewer);
    fillScale(this.viewer);
    fillCosts();
    byId('why').hidden = byId('maps-part').hidden && byId('costs-part').hidden;
  }
}
