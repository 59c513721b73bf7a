// Holds what all pages share: elements, colours, and how values become text. Names enter a page only as text nodes.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);

/**
 * Strings among the children become text nodes, and children that are false or null are left out.
 * @param {string} tag
 * @param {Object} properties These are set on the element, but `style` and `attributes` are objects of their own.
 * @param {...(Node|string|false|null)} children
 * @returns {HTMLElement}
 */
function element(tag, properties, ...children) {
  const { style, attributes = {}, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  Object.assign(node.style, style);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

/** @type {(node: Element, pressed: boolean) => void} */
const setPressed = (node, pressed) => node.setAttribute('aria-pressed', pressed);

/** @type {(node: Element, enabled: boolean) => void} Unlike a disabled button, this one keeps the keyboard's focus. */
const setEnabled = (node, enabled) => node.setAttribute('aria-disabled', !enabled);

/**
 * Keys with Control, Meta or Alt are left to the browser.
 * @param {HTMLElement} node
 * @param {Object<string, () => void>} actions Each action is listed under its key's name.
 */
function bindKeys(node, actions) {
  node.addEventListener('keydown', (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    actions[event.key]();
    event.preventDefault();
    event.stopPropagation();
  });
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {<T>(items: T[], measure: (item: T) => number) => T|undefined} Returns the first item whose measure is least. */
const leastBy = (items, measure) => items.reduce((best, item) => (measure(item) < measure(best) ? item : best), items[0]);

/** @type {<T>(items: T[], keyOf: (item: T) => *) => T[][]} The groups come in the order of their first items. */
function groupsOf(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

// The style sheet defines these colours, for the light theme and for the dark one.
const SERIES_COLOURS = 15;
const THEME = Object.fromEntries(
  ['text', 'muted', 'faint', 'line', 'card', 'accent', 'bad', 'caution'].map((name) => [name, `var(--${name})`]));

/** @type {(index: number) => string} */
const colourAt = (index) => `var(--series-${index % SERIES_COLOURS})`;

/** @type {(value: ?number, largest?: number) => string} A score whose largest value is small gets more decimals. */
function scoreText(value, largest = value) {
  if (value === null || value === undefined || Number.isNaN(value)) return '–';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '−∞';
  return value.toFixed(Math.abs(largest) < 2 ? 4 : 2);
}

/** @type {(bits: number) => string} */
const bitsText = (bits) => (bits >= 1e6 ? `${+(bits / 1e6).toPrecision(3)} Mb` : `${+(bits / 1e3).toPrecision(3)} kb`);

/** @type {(bitsPerSecond: ?number) => string} */
const bitrateText = (bitsPerSecond) => (bitsPerSecond === null ? '–' : `${bitsText(bitsPerSecond)}/s`);
