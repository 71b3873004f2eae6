// @ts-check
// Follows what a procedure masks, frame by frame. It only measures: the page is never changed.

const unseenCharacters = /[\s\u00ad\u200b]+/g;

/** Spacing and case differ between a page's source and what it shows, so neither counts. İ would grow longer. @param {string} text */
const squeezed = (text) => text.replace(unseenCharacters, '').replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');

/** The part of a node that holds `length` of its squeezed characters, from `start` on. @param {Text} node @param {number} start @param {number} length */
function rangeIn(node, start, length) {
  const offsets = [...node.data.matchAll(/[^\s\u00ad\u200b]/g)].map((match) => match.index);
  const range = new Range();
  range.setStart(node, offsets[Math.max(start, 0)] ?? 0);
  range.setEnd(node, (offsets[start + length - 1] ?? node.length - 1) + 1);
  return range;
}

/** Every place where one of the texts is written, also across elements. @param {string[]} texts squeezed */
function rangesOf(texts) {
  /** @type {{node: Text, start: number}[]} */
  const nodes = [];
  let all = '';
  /** @param {Element} element */
  const gather = (element) => {
    for (const node of wordless.has(element.localName) ? [] : childrenOf(element)) {
      if (node instanceof Element) gather(node);
      if (!(node instanceof Text)) continue;
      nodes.push({ node, start: all.length });
      all += squeezed(node.data);
    }
  };
  if (texts.length && document.documentElement) gather(document.documentElement);
  const ranges = [];
  for (const text of texts) {
    let first = 0;
    for (let at = all.indexOf(text); at >= 0; at = all.indexOf(text, at + text.length)) {
      while (nodes[first + 1]?.start <= at) first++;
      for (let i = first; nodes[i]?.start < at + text.length; i++) ranges.push(rangeIn(nodes[i].node, at - nodes[i].start, text.length));
    }
  }
  return ranges;
}

/** A field that holds only the start of a text may be in the middle of being typed. @param {Element} field @param {string[]} texts squeezed */
function fieldShows(field, texts) {
  if (field instanceof HTMLSelectElement) {
    const labels = squeezed([...field.multiple || field.size > 1 ? field.options : field.selectedOptions].map((option) => option.label).join('\0'));
    return texts.some((text) => labels.includes(text));
  }
  const value = squeezed(/** @type {HTMLInputElement} */ (field).value ?? '');
  const shown = value || squeezed(attribute(field, 'placeholder'));
  return texts.some((text) => shown.includes(text) || (value && text.startsWith(value) && field === focusedElement()));
}

/** What an element holds may lie outside its box, and it may have none. @param {Element} element */
function partsOf(element) {
  const content = new Range();
  content.selectNodeContents(element);
  return [element, content, ...element.querySelectorAll('*')];
}

/** @typedef {{boxes: Box[], frames: {id: string, box: Box, placement: Placement}[], placement: Placement}} Sighting */

/** Longer than any picture takes. */
const trailLength = 10_000;

class MaskWatch {
  /** @param {string[]} selectors @param {string[]} texts */
  constructor(selectors, texts) {
    this.key = JSON.stringify([selectors, texts]);
    this.selector = selectors.filter(isSelector).join(',');
    this.texts = [...new Set(texts.flatMap((text) => [squeezed(text.normalize('NFC')), squeezed(text.normalize('NFD'))]))].filter(Boolean);
    this.began = performance.now();
    this.firstPaint = Infinity;
    /** When each sighting last held. @type {Map<string, number>} */
    this.trail = new Map();
    /** @type {{places: (Element | Range)[], fields: Element[], frames: Element[]} | undefined} */
    this.found = undefined;
    this.observer = new MutationObserver(() => { this.found = undefined; });
    const follow = () => {
      if (maskWatch !== this) return this.observer.disconnect();
      this.firstPaint = Math.min(this.firstPaint, performance.now());
      this.measure();
      requestAnimationFrame(follow);
    };
    requestAnimationFrame(follow);
  }

  search() {
    const roots = allRoots();
    for (const root of roots) this.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    /** @param {string} selector */
    const all = (selector) => (selector ? roots.flatMap((root) => [...root.querySelectorAll(selector)]) : []);
    return { places: [...all(this.selector).flatMap(partsOf), ...rangesOf(this.texts)], fields: all('input, textarea, select'), frames: all('iframe, frame') };
  }

  measure() {
    const { places, fields, frames } = this.found ??= this.search();
    /** @type {Sighting} */
    const sighting = {
      boxes: [...places, ...fields.filter((field) => fieldShows(field, this.texts))].flatMap((place) => [...place.getClientRects()])
        .filter((box) => box.width && box.height && box.bottom > -innerHeight && box.top < 2 * innerHeight)
        .map(({ x, y, width, height }) => ({ x, y, width, height })),
      frames: frames.filter(isShown).map((frame) => ({ id: frameIDs.get(frame) ?? '', box: boxOf(frame), placement: placementOf(frame) })),
      placement: picturePlacement(),
    };
    const now = performance.now();
    const key = JSON.stringify(sighting);
    this.trail.delete(key);
    this.trail.set(key, now);
    for (const [old, at] of this.trail) {
      if (now - at < trailLength) break;
      this.trail.delete(old);
    }
  }
}

/** @type {MaskWatch | undefined} */
let maskWatch;

/**
 * Everywhere that the masks have been in the last `age` milliseconds: nobody can say which of those moments a picture shows.
 * The first call in a document begins to follow them.
 * @param {string[]} selectors @param {string[]} texts @param {number} age
 */
function maskTrail(selectors, texts, age) {
  const since = performance.now() - age;
  if (maskWatch?.key !== JSON.stringify([selectors, texts])) maskWatch = new MaskWatch(selectors, texts);
  maskWatch.found = undefined; // a selector can begin to match with no change to the tree
  maskWatch.measure();
  return {
    followed: maskWatch.began <= since && age < trailLength, painted: maskWatch.firstPaint <= since,
    sightings: [...maskWatch.trail].filter(([, at]) => at >= since).map(([key]) => JSON.parse(key)),
  };
}

/** Whether a control is, holds or lies in something that a selector masks. @param {Handle} handle @param {string[]} selectors */
function isMasked(handle, selectors) {
  const element = elementOf(handle);
  return !!element && selectors.filter(isSelector).some((selector) => nearest(element, selector) ?? element.querySelector(selector));
}
