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
  const list = byId('steps');
  const links = [...list.querySelectorAll('a')];
  const picture = /** @type {HTMLImageElement} */ (byId('picture'));
  const seek = /** @type {HTMLInputElement} */ (byId('seek'));

  let current = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {number} index */
  function show(index) {
    links[current].removeAttribute('aria-current');
    current = Math.max(0, Math.min(index, links.length - 1));
    const link = links[current];
    const step = byId(`step-${current + 1}`);
    /** @param {string} selector */
    const text = (selector) => step.querySelector(selector)?.textContent ?? '';

    const source = byId(`step-${step.dataset.plays ?? current + 1}`).querySelector('img');
    picture.hidden = !source;
    if (source) Object.assign(picture, { src: source.src, alt: `The page after step ${current + 1}` });
    Object.assign(byId('absent'), { hidden: Boolean(source), textContent: text('.missing') });
    byId('title').textContent = text('.title');
    byId('address').textContent = text('.address');

    const caption = document.createElement('div');
    caption.className = `step ${step.className}`;
    caption.append(...link.cloneNode(true).childNodes);
    byId('caption').replaceChildren(caption);

    seek.value = String(current + 1);
    byId('count').textContent = `${current + 1} / ${links.length}`;
    byId('previous').ariaDisabled = String(current === 0);
    byId('next').ariaDisabled = String(current === links.length - 1);
    link.setAttribute('aria-current', 'step');
    // Not scrollIntoView, which would also scroll the page round a frame.
    list.scrollTop = Math.min(Math.max(list.scrollTop, step.offsetTop + step.offsetHeight + 48 - list.clientHeight), step.offsetTop - 6);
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
      show(current + 1);
      setPlaying(current < links.length - 1);
    }, Math.min(Math.max(stepMillis, letters * millisPerLetter), longestMillis));
  }

  function toggle() {
    const start = timer === undefined;
    if (start && current === links.length - 1) show(0);
    setPlaying(start);
  }

  /** @param {number} index */
  function go(index) {
    setPlaying(false);
    show(index);
  }

  /** On a phone the list is below the player. */
  function revealPlayer() {
    if (byId('player').getBoundingClientRect().top < 0) scrollTo(0, byId('player').offsetTop);
  }

  function followAddress() {
    go(Number(/^#step-(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
    requestAnimationFrame(revealPlayer); // after the browser's own jump to the step
  }

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => go(current - 1),
    ArrowUp: () => go(current - 1),
    ArrowRight: () => go(current + 1),
    ArrowDown: () => go(current + 1),
    Home: () => go(0),
    End: () => go(links.length - 1),
    Escape: () => picture.classList.remove('enlarged'),
    ' ': toggle,
  };
  addEventListener('keydown', (event) => {
    const action = keys[event.key];
    const pressesButton = event.key === ' ' && event.target instanceof HTMLButtonElement;
    if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  addEventListener('hashchange', followAddress);
  byId('play').addEventListener('click', toggle);
  byId('previous').addEventListener('click', () => go(current - 1));
  byId('next').addEventListener('click', () => go(current + 1));
  seek.addEventListener('input', () => go(Number(seek.value) - 1));
  picture.addEventListener('click', () => picture.classList.toggle('enlarged'));
  links.forEach((link, index) => {
    link.addEventListener('click', (event) => {
      event.preventDefault();
      go(index);
      revealPlayer();
    });
  });

  // One shape for all steps, so that the controls stay under the pointer.
  const first = list.querySelector('img');
  if (first) byId('screen').style.setProperty('--shape', `${first.getAttribute('width')} / ${first.getAttribute('height')}`);
  for (const time of document.querySelectorAll('time')) {
    const moment = new Date(time.dateTime);
    time.title = moment.toLocaleString();
    if (time.id === 'started') time.textContent = moment.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  }
  followAddress();
});
