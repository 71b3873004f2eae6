// @ts-check
// The page as a person sees it: one tree, through shadow roots and slots.

/** Tells the run something that it cannot ask for. Chrome puts it in our world. @param {string} name */
function tellRun(name) {
  /** @type {any} */ (globalThis).signal?.(name);
}

/** Elements that a script gave a click handler. @type {WeakSet<Element>} */
const listening = new WeakSet();
/** Shadow roots by host, closed ones too. @type {WeakMap<Element, ShadowRoot>} */
const shadows = new WeakMap();
let hasShadows = false;

/** @param {string} what @param {(node: any) => void} take */
function onHook(what, take) {
  performance.addEventListener(`roombrowser:${what}`, (event) => take(/** @type {FocusEvent} */ (event).relatedTarget));
}
onHook('clickable', (element) => listening.add(element));
onHook('shadow', meetShadow);
for (const name of ['print', 'passkey', 'passkey-done']) onHook(name, () => tellRun(name));

/** @param {Element} element */
function shadowOf(element) {
  const root = element.shadowRoot ?? shadows.get(element);
  hasShadows ||= !!root;
  return root;
}

/** Empty elements that something fills: perhaps a closed root from the page's HTML, which no hook sees. @type {Element[]} */
const suspects = [];
const suspected = new WeakSet();
const mostSuspects = 10;

/** @param {Element} element */
function suspect(element) {
  if (suspects.length === mostSuspects || suspected.has(element) || shadowOf(element) || !/^(div|span|section|article|main|.*-.*)$/.test(element.localName)) return;
  suspected.add(element);
  const drawn = ['::before', '::after'].some((part) => getComputedStyle(element, part).content !== 'none');
  const { display, position, paddingTop } = getComputedStyle(element);
  const stretched = position === 'absolute' || position === 'fixed' || parseFloat(paddingTop) > 4 || (display === 'inline' && !boxOf(element).width);
  if (!drawn && !stretched && String(element.computedStyleMap().get('height')) === 'auto') suspects.push(element);
}

/** @param {ShadowRoot} root */
function meetShadow(root) {
  shadows.set(root.host, root);
  watchUnmasking(root);
}

/** @param {Element} element @returns {Iterable<Node>} */
function childrenOf(element) {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  const children = [];
  for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

/** @param {Element} element @returns {Element | null} */
function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The element itself or the nearest above it that fits. @param {Element | null} element @param {string} selector */
function nearest(element, selector) {
  if (!hasShadows) return element?.closest(selector) ?? null;
  while (element && !element.matches(selector)) element = parentOf(element);
  return element;
}

/** @param {Element} outer @param {Element | null} inner */
function holds(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return inner === outer;
}

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) element = inner;
  return element;
}

function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

/** @param {Element} element */
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

/** @param {Element} element @param {string} name */
const attribute = (element, name) => element.getAttribute(name) ?? '';

/** Collapses white space, and drops the private characters that icon fonts use. @param {string} text */
const tidy = (text) => text.replace(/[\s\u200b\ue000-\uf8ff]+/g, ' ').trim();

/** Cuts between characters, once the secrets are out: nobody would know the start of one. @param {string} whole @param {number} most */
function clip(whole, most) {
  const text = whole.length <= most ? whole : hideEchoes(whole);
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

const wordless = new Set(['script', 'style', 'noscript', 'template', 'select', 'textarea', 'title', 'desc', 'head', 'datalist']);

/**
 * The text that shows inside an element, up to a little past `most`.
 * @param {Element} element @param {number} [most] @param {string} [without] a selector for parts to leave out
 */
function textOf(element, most = 120, without = '') {
  const only = element.firstChild;
  if (only instanceof Text && !only.nextSibling && !hasShadows) return tidy(only.data);
  let text = '';
  const enough = most + 2 + roomForSecret();
  /** @param {string} more */
  const add = (more) => { text = (text + more).replace(/\s+/g, ' ').trimStart(); };
  /** @param {Element} parent */
  const gather = (parent) => {
    for (const node of childrenOf(parent)) {
      if (text.length > enough) return;
      if (node instanceof Text) add(node.data);
      if (!(node instanceof Element) || wordless.has(node.localName) || (without && node.matches(without))) continue;
      const { display, visibility } = getComputedStyle(node);
      if (display === 'none' || visibility === 'hidden') continue;
      const gap = display === 'contents' || (display === 'inline' && node.localName !== 'br') ? '' : ' ';
      add(node.localName === 'img' ? ` ${attribute(node, 'alt')} ` : gap);
      gather(node);
      add(gap);
    }
  };
  gather(element);
  return tidy(text);
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {Element} element @returns {Box} */
function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}
