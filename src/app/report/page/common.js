// What all pages share: elements, colours, and how values become text. Names enter a page only as text nodes.

const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes.
function element(tag, properties, ...children) {
  const { style, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  Object.assign(node.style, style);
  node.append(...children);
  return node;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const COLOURS = ['#2f6fed', '#f08c1a', '#12a37f', '#d9468f', '#8b5cf6', '#1aa7cc', '#a8861b', '#e5484d', '#7b8799'];
const colourAt = (index) => COLOURS[index] ?? `hsl(${(index * 137.5) % 360} 60% 50%)`;

function scoreText(value) {
  if (value === null || value === undefined || Number.isNaN(value)) return '–';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '−∞';
  return value.toFixed(Math.abs(value) < 2 ? 4 : 2);
}

function bitrateText(bits) {
  if (bits === null) return '–';
  return bits >= 1e6 ? `${+(bits / 1e6).toPrecision(3)} Mb/s` : `${+(bits / 1e3).toPrecision(3)} kb/s`;
}
