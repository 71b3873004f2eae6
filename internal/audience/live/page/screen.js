// @ts-check
// The picture of the run's page, with its address, the marked control, and a cover when there is nothing to show.
import { byId, changeDetector, setText, typed } from './dom.js';

/** @import { State } from './protocol.js' */

const canvas = typed('screen', HTMLCanvasElement);
const context = canvas.getContext('2d');
const cover = byId('cover');
const mark = byId('mark');
const zoom = byId('zoom');
const markChanged = changeDetector();

let received = 0;
let painted = 0; // Frames up to this one are out of date.
let blank = true;
let covered = false;

/**
 * @param {Blob} jpeg
 * @param {() => void} shown
 */
export async function paint(jpeg, shown) {
  const n = ++received;
  try {
    const picture = await createImageBitmap(jpeg);
    if (n > painted) {
      painted = n;
      if (canvas.width !== picture.width || canvas.height !== picture.height) {
        Object.assign(canvas, { width: picture.width, height: picture.height });
      }
      context?.drawImage(picture, 0, 0);
      blank = false;
      cover.hidden = !covered;
    }
    picture.close();
  } finally {
    requestAnimationFrame(shown); // A tab in the background draws nothing, and so is sent nothing.
  }
}

/** @param {State} state */
export function showScreen(state) {
  if (state.width && state.height) {
    byId('frame').style.setProperty('--width', String(state.width));
    byId('frame').style.setProperty('--height', String(state.height));
  }
  canvas.ariaLabel = state.title ? `The run's page: ${state.title}` : "The run's page";
  if (state.url) showAddress(state.url); // A run without a tab keeps its last one.
  showCover(state);
  showMark(state);
}

/** @param {string} address */
function showAddress(address) {
  const [, scheme = '', host = address, path = ''] = address.match(/^(https?:\/\/)([^/?#]*)(.*)$/) ?? [];
  setText('scheme', scheme);
  setText('host', host);
  setText('path', path === '/' ? '' : path);
  byId('address').title = address;
}

/** @param {State} state */
function showCover(state) {
  if (state.hidden) {
    context?.clearRect(0, 0, canvas.width, canvas.height);
    painted = received;
    blank = true;
  }
  covered = state.hidden || state.crashed === true;
  cover.hidden = !covered && !blank;
  const [title, text] = coverWords(state);
  setText('cover-title', title);
  setText('cover-text', text);
}

/**
 * @param {State} state
 * @returns {[string, string]}
 */
function coverWords(state) {
  if (state.hidden) return ['This page is private', `Only ${state.owner} can see it. The picture returns when the run moves on.`];
  if (state.ended) return ['Nothing more to see', ''];
  if (state.crashed) return ['The browser has gone', 'The run is still open. It carries on when the agent opens a page again.'];
  return [state.dialog ? '' : 'Waiting for the page…', ''];
}

/** @param {State} state */
function showMark(state) {
  const box = state.driving ? undefined : state.pause?.box; // Whoever drives may scroll it away.
  if (!markChanged(box)) return;
  mark.hidden = !box;
  if (!box) return;
  const percent = (/** @type {number} */ fraction) => `${100 * fraction}%`;
  Object.assign(mark.style, { left: percent(box.x), top: percent(box.y), width: percent(box.width), height: percent(box.height) });
  centreMark();
}

function centreMark() {
  if (zoom.ariaPressed === 'true') mark.scrollIntoView({ block: 'center', inline: 'center' });
}

zoom.addEventListener('click', () => {
  zoom.ariaPressed = String(byId('stage').classList.toggle('zoomed'));
  centreMark();
});
