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
  columnCache.clear();
  const hide = echoHider();
  const items = allRoots().flatMap((root) => [...root.querySelectorAll(selector)]).filter(isShown).slice(0, mostSelected).map((element) => {
    const { id, role, name, state } = listingOf(element, roleOf(element) || 'element', true);
    return { id, role, name: hide(name), state };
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
