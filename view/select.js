// @ts-check
// Finds what a procedure names by a selector.

/** The document and every shadow root in it. */
function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/** @param {string} selector */
function isSelector(selector) {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

const mostSelected = 1000;

/** Lists the elements that show and match, whether or not they are controls. @param {string} selector */
function selectAll(selector) {
  forgetTables();
  const hide = echoHider();
  const items = allRoots().flatMap((root) => [...root.querySelectorAll(selector)]).filter(isShown).slice(0, mostSelected).map((element) => {
    const { id, role, name, state } = listingOf(element, roleOf(element) || 'element', true);
    return { id, role, name: hide(name), state };
  });
  return { doc: documentID, items };
}

/**
 * Lists the innermost elements that show a text, as targets that no reading lists. Those that say just that go before those that say more.
 * @param {string} text
 */
function selectText(text) {
  forgetTables();
  /** @param {string} words */
  const plain = (words) => words.normalize().toLowerCase().replace(/[\s\u200b\ue000-\uf8ff]+/g, '');
  const wanted = plain(text);
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} element @returns {boolean} whether it shows the text */
  const search = (element) => {
    if (found.length === mostSelected || wordless.has(element.localName) || !plain(element.textContent ?? '').includes(wanted)) return false;
    if ([...element.children].filter(search).length) return true;
    const { width, height, right } = element.getBoundingClientRect();
    const shows = isShown(element) && width > sliver && height > sliver && right + scrollX > 0 && plain(textOf(element, 5000)).includes(wanted);
    if (shows) found.push(element);
    return shows;
  };
  for (const root of allRoots()) [...root.children].forEach(search);
  const exact = found.filter((element) => plain(textOf(element)) === wanted);
  const hide = echoHider();
  const items = (exact.length ? exact : found).map((element) => {
    const { id, name } = listingOf(element, 'text', true);
    return { id, role: 'text', name: hide(name), modal: nearest(element, 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]') ? 1 : 0 };
  });
  return { doc: documentID, items };
}

/** Scrolls a control to where a picture shows it, unless one already does. @param {Handle} handle */
async function reveal(handle) {
  const element = elementOf(handle);
  if (!element) return;
  const face = faceOf(element);
  /** @type {number} */
  const showing = await new Promise((resolve) => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      resolve(entry.intersectionRatio);
    });
    observer.observe(face);
  });
  if (showing < 0.99) face.scrollIntoView({ block: boxOf(face).height > innerHeight ? 'start' : 'center', inline: 'nearest', behavior: 'instant' });
}

/** This frame's origin, which a sandbox may have made "null". */
function ownOrigin() {
  return origin;
}
