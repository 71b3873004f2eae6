// @ts-check
// Turns the list of steps into a player. All it shows is copied from that list.

// At once, so that the whole list is not laid out while megabytes of pictures still load.
document.documentElement.classList.add('player');

addEventListener('DOMContentLoaded', () => {
  const stepMillis = 1500;
  const millisPerLetter = 45;
  const longestMillis = 6000;

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @param {string} id */
  const imageOf = (id) => /** @type {HTMLImageElement | null} */ (document.getElementById(id));
  const list = byId('steps');
  const links = [...list.querySelectorAll('a')];
  const rows = links.map((link) => /** @type {HTMLElement} */ (link.parentElement));
  const picture = /** @type {HTMLImageElement} */ (byId('picture'));
  const seek = /** @type {HTMLInputElement} */ (byId('seek'));
  const search = /** @type {HTMLInputElement} */ (byId('search'));
  const enlarged = /** @type {HTMLDialogElement} */ (byId('enlarged'));
  const decisions = document.getElementById('decisions');

  /** Each step's heading, which names its page. @type {(HTMLElement | undefined)[]} */
  const places = [];
  for (const { previousElementSibling: above } of rows) places.push(above?.matches('.place') ? /** @type {HTMLElement} */ (above) : places.at(-1));

  let current = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {number} index */
  function show(index, after = false) {
    links[current].removeAttribute('aria-current');
    current = Math.max(0, Math.min(index, links.length - 1));
    const [link, row, place] = [links[current], rows[current], places[current]];

    const [own, result] = [imageOf(`picture-${row.dataset.plays ?? current + 1}`), imageOf(`result-${current + 1}`)];
    const source = (after && result) || own;
    picture.hidden = !source;
    if (source) Object.assign(picture, { src: source.src, alt: source.alt });
    Object.assign(byId('after'), { hidden: !result, ariaPressed: String(after) });
    Object.assign(byId('absent'), { hidden: Boolean(source), textContent: row.querySelector('.missing')?.textContent ?? '' });
    for (const part of ['title', 'address']) byId(part).textContent = (source === result && result ? undefined : place)?.querySelector(`.${part}`)?.textContent ?? '';

    const caption = document.createElement('div');
    caption.className = `step ${row.className}`;
    caption.append(...link.cloneNode(true).childNodes);
    byId('caption').replaceChildren(caption);

    seek.value = String(current + 1);
    byId('count').textContent = `${current + 1} / ${links.length}`;
    byId('previous').ariaDisabled = String(neighbour(-1) === current);
    byId('next').ariaDisabled = String(neighbour(1) === current);
    link.setAttribute('aria-current', 'step');
    // Not scrollIntoView, which would also scroll the page round a frame.
    const top = (row.previousElementSibling === place ? place : row).offsetTop;
    if (!row.hidden) list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight), top);
  }

  /** The next step that way among those listed, or the current one. @param {1 | -1} way */
  function neighbour(way) {
    const index = way > 0 ? rows.findIndex((row, i) => i > current && !row.hidden) : rows.findLastIndex((row, i) => i < current && !row.hidden);
    return index < 0 ? current : index;
  }

  function keepInAddress() {
    try {
      history.replaceState(null, '', `#step-${current + 1}`);
    } catch {
      // Some frames have no address that can change.
    }
  }

  /** @param {boolean} on */
  function setPlaying(on) {
    clearTimeout(timer);
    timer = undefined;
    byId('play').classList.toggle('playing', on);
    byId('play').ariaLabel = on ? 'Pause' : 'Play';
    if (!on) return;
    const letters = links[current].querySelector('.line')?.textContent?.length ?? 0;
    timer = setTimeout(() => {
      const next = neighbour(1);
      show(next, next === current); // at the end, its result
      keepInAddress();
      setPlaying(neighbour(1) !== current || showsMore());
    }, Math.min(Math.max(stepMillis, letters * millisPerLetter), longestMillis));
  }

  const showsMore = () => !byId('after').hidden && byId('after').ariaPressed !== 'true';
  const firstListed = () => rows.findIndex((row) => !row.hidden);

  function toggle() {
    const start = timer === undefined;
    if (start && neighbour(1) === current) show(firstListed());
    setPlaying(start);
  }

  /** @param {number} index */
  function go(index) {
    setPlaying(false);
    show(index);
    keepInAddress();
  }

  function toggleResult() {
    setPlaying(false);
    show(current, showsMore());
  }

  function followAddress() {
    setPlaying(false);
    show(Number(/^#step-(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
  }

  /** Text as it is searched: without letter case, accents and quotes. @param {string} text */
  const plain = (text) => text.normalize('NFKD').replace(/[\p{M}"“”]/gu, '').replace(/\s+/g, ' ').trim().toLowerCase();
  const texts = links.map((link, i) => plain([...link.querySelectorAll('.line, .detail, .who, .outcome'), ...places[i]?.children ?? []]
    .map((part) => part.textContent).join(' | ')));

  /** Lists the steps that hold the phrase, or if none does, all its words. */
  function filter() {
    const phrase = plain(search.value);
    const onlyDecisions = decisions?.ariaPressed === 'true';
    const wanted = texts.some((text) => text.includes(phrase)) ? [phrase] : phrase.split(' ');
    for (const place of places) if (place) place.hidden = true;
    rows.forEach((row, i) => {
      row.hidden = !wanted.every((part) => texts[i].includes(part)) || (onlyDecisions && !row.querySelector('.outcome'));
      const place = places[i];
      if (place && !row.hidden) place.hidden = false;
    });
    const count = rows.filter((row) => !row.hidden).length;
    byId('found').textContent = phrase || onlyDecisions ? `${count} of ${rows.length} steps` : '';
    go(rows[current].hidden && count ? firstListed() : current);
  }

  /** Shows the picture at least twice as large, or as large as the window, round the place that was pressed. @param {MouseEvent} event */
  function enlarge({ offsetX, offsetY }) {
    const { naturalWidth, naturalHeight, clientWidth, clientHeight } = picture;
    const now = Math.min(clientWidth / naturalWidth, clientHeight / naturalHeight);
    const filling = Math.min(innerWidth / naturalWidth, innerHeight / naturalHeight);
    const scale = filling > 1.25 * now && filling >= 1 ? filling : Math.max(1, 2 * now);
    const large = Object.assign(byId('large'), { src: picture.src, alt: picture.alt, width: naturalWidth * scale, height: naturalHeight * scale });
    setPlaying(false);
    enlarged.showModal();
    enlarged.scrollTo((large.width - innerWidth) / 2 + (offsetX - clientWidth / 2) * scale / now, (large.height - innerHeight) / 2 + (offsetY - clientHeight / 2) * scale / now);
  }

  /** The guide is a file of its own, which may not have been sent along. @param {HTMLAnchorElement} link */
  function offerGuide(link) {
    const probe = new Image();
    probe.addEventListener('load', () => { link.hidden = false; });
    probe.src = link.href;
  }

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => go(neighbour(-1)),
    ArrowUp: () => go(neighbour(-1)),
    ArrowRight: () => go(neighbour(1)),
    ArrowDown: () => go(neighbour(1)),
    Home: () => go(firstListed()),
    End: () => go(rows.findLastIndex((row) => !row.hidden)),
    ' ': toggle,
    '/': () => search.focus(),
    r: toggleResult,
  };
  /** @type {typeof keys} */
  const searchKeys = { ArrowUp: keys.ArrowUp, ArrowDown: keys.ArrowDown, Enter: () => go(neighbour(1) === current ? firstListed() : neighbour(1)) };
  addEventListener('keydown', (event) => {
    const action = (event.target === search ? searchKeys : keys)[event.key];
    const pressesButton = event.key === ' ' && event.target instanceof HTMLButtonElement;
    if (!action || pressesButton || enlarged.open || event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  addEventListener('hashchange', followAddress);
  byId('play').addEventListener('click', toggle);
  byId('previous').addEventListener('click', () => go(neighbour(-1)));
  byId('next').addEventListener('click', () => go(neighbour(1)));
  byId('after').addEventListener('click', toggleResult);
  seek.addEventListener('input', () => go(Number(seek.value) - 1));
  search.addEventListener('input', filter);
  decisions?.addEventListener('click', () => {
    decisions.ariaPressed = String(decisions.ariaPressed !== 'true');
    filter();
  });
  picture.addEventListener('click', enlarge);
  enlarged.addEventListener('click', () => enlarged.close());
  links.forEach((link, index) => {
    link.addEventListener('click', (event) => {
      event.preventDefault();
      go(index);
    });
  });

  // One shape for all steps, so that the controls stay under the pointer.
  const first = list.querySelector('img');
  if (first) byId('screen').style.setProperty('--shape', `${first.getAttribute('width')} / ${first.getAttribute('height')}`);
  for (const time of document.querySelectorAll('time')) {
    const moment = new Date(time.dateTime);
    time.title = moment.toLocaleString();
    if (time.matches('#started, .moment')) time.textContent = moment.toLocaleString([], { dateStyle: 'medium', timeStyle: time.id ? 'short' : 'medium' });
  }
  const guide = document.getElementById('guide');
  if (guide instanceof HTMLAnchorElement) offerGuide(guide);
  followAddress();
});
