// @ts-check
// Follows the secrets and what a procedure masks, frame by frame. It only measures: the page is never changed.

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

/** The page's text in the order that it is shown in, through shadow roots. */
function textNodes() {
  /** @type {Text[]} */
  const nodes = [];
  /** @param {Element} element */
  const gather = (element) => {
    for (const node of wordless.has(element.localName) ? [] : childrenOf(element)) {
      if (node instanceof Element) gather(node);
      else if (node instanceof Text) nodes.push(node);
    }
  };
  if (document.documentElement) gather(document.documentElement);
  return nodes;
}

/** Every place where one of the texts is written, also across elements. @param {string[]} texts squeezed */
function rangesOf(texts) {
  let all = '';
  const nodes = (texts.length ? textNodes() : []).map((node) => {
    const start = all.length;
    all += squeezed(node.data);
    return { node, start };
  });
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
const trailLength = 20_000;

/** However slow the machine, the screen is no more frames behind the page than this. */
const framesInFlight = 5;

/** All that a box may have touched on its way: Chrome scrolls and animates between the page's own frames. @param {Box} a @param {Box} b */
function wayBetween(a, b) {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return { x, y, width: Math.max(a.x + a.width, b.x + b.width) - x, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

/** A sighting with the way there from the one before. @param {Sighting} sighting @param {Sighting} before @returns {Sighting} */
function withWays(sighting, before) {
  const alike = sighting.boxes.length === before.boxes.length;
  const boxes = sighting.boxes.map((box, i) => (alike ? wayBetween(box, before.boxes[i]) : box));
  for (const { id, box } of sighting.frames) {
    const earlier = before.frames.find((frame) => frame.id === id)?.box ?? box;
    if (earlier.x !== box.x || earlier.y !== box.y) boxes.push(wayBetween(box, earlier));
  }
  return { ...sighting, boxes: boxes.filter(({ y, height }) => y + height > 0 && y < innerHeight) };
}

class MaskWatch {
  /** @param {string[]} selectors @param {string[]} texts */
  constructor(selectors, texts) {
    this.key = JSON.stringify([selectors, texts, told.key]);
    this.selectors = selectors.filter(isSelector);
    this.texts = [...new Set(texts.flatMap((text) => [squeezed(text.normalize('NFC')), squeezed(text.normalize('NFD'))]))].filter(Boolean);
    this.began = Date.now();
    this.moved = 0;
    /** When the page drew its latest frames. @type {number[]} */
    this.paints = [];
    /** @type {{sighting: Sighting, key: string, until: number}[]} */
    this.trail = [];
    /** @type {{places: (Element | Range)[], fields: Element[], frames: Element[]} | undefined} */
    this.found = undefined;
    this.observer = new MutationObserver(() => { this.found = undefined; });
    const follow = () => {
      if (maskWatch !== this) return this.observer.disconnect();
      if (this.paints.push(Date.now()) > 2000) this.paints.splice(0, 1000);
      this.measure();
      requestAnimationFrame(follow);
    };
    requestAnimationFrame(follow);
  }

  search() {
    const roots = allRoots();
    for (const root of roots) this.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    /** @param {string} selector */
    const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    const places = [...this.selectors.flatMap(all).flatMap(partsOf), ...rangesOf(this.texts), ...secretPlaces().places];
    return { places, fields: this.texts.length ? all('input, textarea, select') : [], frames: all('iframe, frame') };
  }

  measure() {
    const { places, fields, frames } = this.found ??= this.search();
    /** @type {Sighting} */
    const sighting = {
      boxes: [...places, ...fields.filter((field) => fieldShows(field, this.texts))].flatMap(boxesOfPlace),
      frames: frames.filter(isShown).map((frame) => ({ id: frameIDs.get(frame) ?? '', box: boxOf(frame), placement: placementOf(frame) })),
      placement: picturePlacement(),
    };
    const [key, now, last] = [JSON.stringify(sighting), Date.now(), this.trail.at(-1)];
    if (last) last.until = now;
    if (last && last.key !== key) this.moved = now;
    if (last?.key !== key) this.trail.push({ sighting, key, until: now });
    while (now - this.trail[0].until > trailLength) this.trail.shift();
    return now;
  }
}

/** @type {MaskWatch | undefined} */
let maskWatch;

/**
 * Everywhere that the masks have been since a picture was drawn, or up to `lag` milliseconds before:
 * nobody can say which of those moments it shows. The first call in a document begins to follow them.
 * @param {SecretPattern[]} patterns @param {string[]} selectors @param {string[]} texts @param {number} drawn by Date.now(); 0 for now @param {number} lag
 */
function maskTrail(patterns, selectors, texts, drawn, lag) {
  knowSecrets(patterns);
  if (maskWatch?.key !== JSON.stringify([selectors, texts, told.key])) maskWatch = new MaskWatch(selectors, texts);
  maskWatch.found = undefined; // a selector can begin to match with no change to the tree
  const now = maskWatch.measure();
  const at = drawn || now;
  const paint = lag ? maskWatch.paints.filter((time) => time <= at).at(-framesInFlight) : undefined;
  const since = Math.min(at - lag, paint ?? at);
  const sightings = maskWatch.trail.filter(({ until }, i, all) => until > since || i === all.length - 1).map(({ sighting }) => sighting);
  return {
    now, moved: maskWatch.moved, followed: maskWatch.began <= since && now - since < trailLength, painted: !!paint && maskWatch.paints[0] <= since,
    sightings: sightings.map((sighting, i) => withWays(sighting, sightings[i - 1] ?? sighting)),
  };
}

/** Whether a control is, holds or lies in something that a selector masks. @param {Handle} handle @param {string[]} selectors */
function isMasked(handle, selectors) {
  const element = elementOf(handle);
  return !!element && selectors.filter(isSelector).some((selector) => nearest(element, selector) ?? element.querySelector(selector));
}
