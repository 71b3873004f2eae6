// @ts-check
// The page as a person sees it: through shadow roots, less what is hidden and what is secret.

const hideSecrets = echoHider();

/** The frames that have been passed, to be read next. @type {Set<string>} */
const framesPassed = new Set();

/** @param {Node} node */
const isElement = (node) => node instanceof Element;

/** @param {Element} element */
function givenRole(element) {
  return element.getAttribute('role') ?? '';
}

/** @param {string} text */
function oneLine(text) {
  return tidy(hideSecrets(text));
}

/** @param {Element} element */
function isBlock(element) {
  return !/^(inline|contents|ruby|math)/.test(getComputedStyle(element).display);
}

/** @param {Element} element @returns {Iterable<Node>} */
function renderedChildren(element) {
  const frame = frameIDs.get(element);
  if (frame && element.clientWidth > 8 && element.clientHeight > 8 && showsItsText(element)) framesPassed.add(frame);
  return /^(iframe|textarea|select|noscript|canvas|video|audio)$/.test(element.localName) ? [] : childrenOf(element);
}

/** @param {Element} element */
function isVisible(element) {
  const style = getComputedStyle(element);
  if (style.display === 'contents') return true;
  if (!element.checkVisibility() || style.opacity === '0' || style.contentVisibility === 'hidden') return false;
  const placed = style.position === 'absolute' || style.position === 'fixed';
  if (!placed && style.overflow === 'visible') return true;
  const box = element.getBoundingClientRect();
  const collapsed = (box.width <= 1 && style.overflowX !== 'visible') || (box.height <= 1 && style.overflowY !== 'visible');
  if (collapsed) return element === document.body; // whose overflow is the window's
  const farOff = Math.min(box.right + scrollX, box.bottom + scrollY) < -2000 && Math.min(parseFloat(style.left), parseFloat(style.top)) < -2000;
  return !(placed && (farOff || style.clip === 'rect(0px, 0px, 0px, 0px)'));
}

/** @param {Element} element */
function showsItsText(element) {
  const style = getComputedStyle(element);
  return style.visibility === 'visible' && style.fontSize !== '0px' && style.getPropertyValue('-webkit-text-security') === 'none';
}

/** @param {Element} element @returns {Node[]} Its shown elements and text. */
function shownChildren(element) {
  const readable = showsItsText(element);
  return [...renderedChildren(element)].filter((node) => (isElement(node) ? isVisible(node) : readable && node.nodeType === Node.TEXT_NODE));
}

/**
 * The outermost shown elements under root that fit.
 * @param {Element} root @param {(element: Element) => boolean} fits @param {Element[]} found
 */
function outermost(root, fits, found = []) {
  for (const child of shownChildren(root).filter(isElement)) {
    if (fits(child)) found.push(child);
    else outermost(child, fits, found);
  }
  return found;
}

/** @param {Element} element What a field or picture shows. */
function ownText(element) {
  if (!/^(img|input|select|textarea)$/.test(element.localName) || isSecret(element) || !showsItsText(element)) return '';
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(', ');
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) return element.checked ? '[x]' : '[ ]';
  return element.getAttribute('alt') ?? /** @type {HTMLInputElement} */ (element).value ?? '';
}

/** @param {Node} node @returns {string} Its shown text, with white space as the page has it and blocks on lines of their own. */
function shownText(node) {
  if (!isElement(node)) return node.nodeValue ?? '';
  if (node.localName === 'br') return '\n';
  const parts = [ownText(node)];
  for (const child of shownChildren(node)) {
    const text = shownText(child);
    const apart = isElement(child) && isBlock(child);
    if (apart && !parts.at(-1)?.endsWith('\n')) parts.push('\n');
    if (text) parts.push(apart && !text.endsWith('\n') ? `${text}\n` : text);
  }
  return parts.join('');
}

/**
 * Renders what a selector names, or else the whole page.
 * @param {(roots: Element[]) => string[]} render @param {string} selector
 */
function extract(render, selector) {
  const page = document.documentElement;
  let whole;
  try {
    whole = !selector || page.matches(selector);
  } catch {
    return { badSelector: true };
  }
  const roots = whole ? [page] : outermost(page, (element) => element.matches(selector));
  framesPassed.clear();
  return { matches: roots.length, blocks: render(roots).map((block) => block.toWellFormed()), frames: [...framesPassed] };
}
