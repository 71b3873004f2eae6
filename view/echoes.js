// @ts-check
// Where a page repeats a secret outside its field: a card's preview, a summary, a message.

/** @typedef {{before: string, value: string, after: string}} SecretPattern */
/** `value` finds the secret where it stands alone. `anywhere` is quicker, and needs no ends. @typedef {{value: RegExp, anywhere: RegExp}} Finder */

/** For the secrets that the run knows this site to have. */
let told = { key: '[]', finders: /** @type {Finder[]} */ ([]) };

/** @param {SecretPattern} pattern @returns {Finder} */
const finderOf = ({ before, value, after }) => ({ value: new RegExp(`(?<=${before})(?:${value})(?=${after})`, 'gu'), anywhere: new RegExp(value, 'u') });

/** @param {SecretPattern[]} patterns */
function knowSecrets(patterns) {
  const key = JSON.stringify(patterns);
  if (key !== told.key) told = { key, finders: patterns.map(finderOf) };
}

/** Hiding a shorter value wherever it shows would spoil the page, and tell what it is. */
const shortestEcho = 6;

/** @param {TextField} field @param {string} value */
const isShortSecret = (field, value) => value.length < shortestEcho || isExpiry(field);

/** Until the run has answered with its pattern, a value is looked for as it was typed. */
function secretFinders() {
  const untold = [...lastSecrets].filter(([field, { value }]) => !isShortSecret(field, value) && /[\p{L}\p{N}]/u.test(value)
    && !secretRules.stems.includes(value.toLowerCase()) && !told.finders.some(({ anywhere }) => anywhere.test(value)));
  return [...told.finders, ...untold.map(([, { value }]) => finderOf({ before: '', value: value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), after: '' }))];
}

/** @param {string} text @param {Finder[]} finders */
function hideEchoes(text, finders = secretFinders()) {
  return finders.reduce((rest, { value, anywhere }) => (anywhere.test(rest) ? rest.replace(value, '•••') : rest), text);
}

/** How far past a cut a text must be gathered, so that a secret across the cut is seen whole. */
const roomForSecret = () => (told.finders.length || lastSecrets.size ? 200 : 0);

/** Elements that showed a secret as it was typed, which tells them even while it is too short to be looked for. @type {Set<Element>} */
const mirrors = new Set();
const mirrorWait = 1500;
const longestMirror = 80;

/** @type {{field?: TextField, timer?: number, observer?: MutationObserver}} */
const mirrorWatch = {};

/** @param {TextField} field */
function watchMirrors(field) {
  mirrorWatch.observer ??= new MutationObserver((changes) => {
    const typed = mirrorWatch.field ? bare(wholeValueOf(mirrorWatch.field)) : '';
    for (const { target } of typed.length < 3 ? [] : changes) {
      let element = target instanceof Element ? target : target.parentElement;
      for (let level = 0; element && level < 3 && element.textContent.length < longestMirror && !element.querySelector(fields); level++, element = element.parentElement) {
        const shown = bare(element.textContent);
        if (/\p{Sc}/u.test(element.textContent) || (shown !== typed && !(typed.length > 4 && shown.startsWith(typed)))) continue;
        mirrors.add(element);
        break;
      }
    }
  });
  for (const root of [document, field.getRootNode()]) mirrorWatch.observer.observe(root, { subtree: true, childList: true, characterData: true });
  clearTimeout(mirrorWatch.timer);
  Object.assign(mirrorWatch, { field, timer: setTimeout(() => mirrorWatch.observer?.disconnect(), mirrorWait) });
}

/** A preview that was drawn whole has its code and expiry in the same card-sized box as its number. @param {Range} echo */
function findMirrorsBeside(echo) {
  const short = [...lastSecrets].filter(([field, { value }]) => isShortSecret(field, value)).map(([, { value }]) => bare(value)).filter((value) => value.length > 2);
  /** @param {Element} element */
  const isCardSized = (element) => boxOf(element).width <= 560 && boxOf(element).height <= 360 && !element.querySelector(fields);
  let card;
  for (let above = echo.startContainer.parentElement; short.length && above && isCardSized(above); above = above.parentElement) card = above;
  for (const part of card && !/\p{Sc}/u.test(card.textContent) ? card.querySelectorAll('*') : []) {
    if (short.includes(bare(part.textContent))) mirrors.add(part);
  }
}

/** The mirrors that still show the start of a secret. */
function filledMirrors() {
  const starts = [...lastSecrets.values()].map(({ value }) => bare(value).slice(0, 3)).filter(Boolean);
  return [...mirrors].filter((mirror) => mirror.isConnected && starts.some((start) => bare(mirror.textContent).startsWith(start)));
}

/** Returns a function that hides the secrets where the page repeats them. */
function echoHider() {
  filledSecrets();
  const finders = secretFinders();
  if (!finders.length && !mirrors.size) return /** @param {string} text */ (text) => text;
  if ([...lastSecrets].some(([field, { value }]) => isShortSecret(field, value))) echoRanges(finders).forEach(findMirrorsBeside);
  const mirrored = new Set(filledMirrors().map((mirror) => bare(mirror.textContent)));
  return /** @param {string} text */ (text) => (mirrored.size && text.length < longestMirror && !/\p{Sc}/u.test(text) && mirrored.has(bare(text)) ? '•••' : hideEchoes(text, finders));
}

/** Every place in the page's text where a secret is written, also across elements. @param {Finder[]} finders */
function echoRanges(finders) {
  if (!finders.length || !document.body) return [];
  // Nearly every page has none, and the browser's own text says so without a walk.
  const text = hasShadows ? '' : document.body.textContent;
  const likely = finders.filter(({ anywhere }) => hasShadows || anywhere.test(text));
  const nodes = likely.length ? textNodes() : [];
  const all = nodes.map((node) => node.data).join('\n');
  const ranges = [];
  for (const { value } of likely) {
    let [i, start] = [0, 0];
    for (const { index, 0: { length } } of all.matchAll(value)) {
      while (start + nodes[i].length <= index) start += nodes[i++].length + 1;
      for (let [j, from] = [i, start]; from < index + length; from += nodes[j++].length + 1) {
        const range = new Range();
        range.setStart(nodes[j], Math.max(index - from, 0));
        range.setEnd(nodes[j], Math.min(index + length - from, nodes[j].length));
        ranges.push(range);
      }
    }
  }
  return ranges;
}

/** What a field or a picture that did not load shows in place of text. @param {Element} element */
function shownBy(element) {
  if (element instanceof HTMLSelectElement) return [...element.multiple || element.size > 1 ? element.options : element.selectedOptions].map((option) => option.label).join('\0');
  if (element instanceof HTMLImageElement) return element.naturalWidth ? '' : element.alt;
  return /** @type {TextField} */ (element).value || attribute(element, 'placeholder');
}

/** What may show a field's value with no text to find: a style sheet that prints an attribute, and beside a card, a canvas. @param {Finder[]} finders @param {boolean} card */
function drawnEchoes(finders, card) {
  /** @param {string} text */
  const echoes = (text) => finders.some(({ value }) => text.search(value) >= 0);
  const holders = document.evaluate('//*[@*[starts-with(name(), "data-")][string-length() > 5]]', document, null, XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE);
  const printed = Array.from({ length: holders.snapshotLength }, (_, i) => /** @type {Element} */ (holders.snapshotItem(i)))
    .filter((element) => [...element.attributes].some(({ value }) => echoes(value)) && ['::before', '::after'].some((part) => echoes(getComputedStyle(element, part).content)));
  return [...printed, ...card ? document.querySelectorAll('canvas') : []];
}

/** Everything that shows a secret, and whether any can be read off the screen. */
function secretPlaces() {
  const filled = filledSecrets();
  const finders = secretFinders();
  const ranges = echoRanges(finders);
  ranges.forEach(findMirrorsBeside);
  const others = finders.length ? (hasShadows ? allRoots() : [document]).flatMap((root) => [...root.querySelectorAll(`${fields}, img[alt]`)]) : [];
  const readable = [
    ...filled.filter((field) => field.type !== 'password'), ...filledMirrors().flatMap(partsOf), ...ranges,
    ...others.filter((other) => attribute(other, 'type') !== 'password' && finders.some(({ value }) => shownBy(other).search(value) >= 0)),
    ...filled.length && finders.length ? drawnEchoes(finders, filled.some((field) => isCardNumber(wholeValueOf(field)))) : [],
  ];
  return { places: [...filled.filter((field) => field.type === 'password'), ...readable], readable: readable.some((place) => boxesOfPlace(place).length) };
}

/** @param {Element | Range} place @returns {Box[]} */
function boxesOfPlace(place) {
  return [...place.getClientRects()].filter((box) => box.width && box.height).map(({ x, y, width, height }) => ({ x, y, width, height }));
}

/** Whether a print of the page would hold a secret: also in its title or a link. */
function holdsSecret() {
  if (secretPlaces().places.length) return true;
  const rest = [document.title, ...[...document.links].map((link) => link.href.replace(link.origin, ''))].join('\0');
  return hideEchoes(rest) !== rest;
}

/** Where the secrets are now. */
function secretBoxes() {
  const { places, readable } = secretPlaces();
  return { boxes: places.flatMap(boxesOfPlace), readable };
}

/** What a picture needs, from a page that has first been told of the secrets. @param {SecretPattern[]} patterns @param {Handle[]} handles */
function glanceKnowing(patterns, handles) {
  knowSecrets(patterns);
  const frameBoxes = Object.fromEntries([...frameElements].flatMap(([id, frame]) => (frame.deref() ? [[id, boxOf(/** @type {Element} */ (frame.deref()))]] : [])));
  return { ...glance(handles), frameBoxes };
}
