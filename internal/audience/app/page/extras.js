// @ts-check
// What the page has only in a chat: more room, a way out to a browser, a word to the agent, and the guide.
import { byId, make } from './dom.js';
import { request } from './host.js';
import { toast } from './toast.js';

/** @import { Context } from './host.js' */

/** @type {(id: string, label: string, path: string) => HTMLButtonElement} */
function iconButton(id, label, path) {
  const [svg, line] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 20 20');
  line.setAttribute('d', path);
  svg.append(line);
  return make('button', { id, type: 'button', className: 'icon', title: label, ariaLabel: label, hidden: true }, svg);
}

const expand = iconButton('expand', 'Full screen', 'M3.500 8V3.500H8m4 0h4.500V8m0 4v4.500H12m-4 0H3.500V12');
const outside = iconButton('outside', 'Open in your browser', 'M11.500 3.500h5v5m0-5L9 11m-1-6.500H3.500v12h12V12');
const goOn = make('button', { type: 'button', className: 'primary', hidden: true }, 'Tell the agent to go on');
byId('address').after(make('div', { className: 'extras' }, byId('zoom'), expand, outside));
byId('ended').before(goOn);

/** @type {Record<string, unknown>} what the host can do */
let can = {};

/**
 * @param {Record<string, unknown>} capabilities
 * @param {Context} context
 * @param {(change: Context) => void} changed
 */
export function offer(capabilities, { displayMode, availableDisplayModes }, changed) {
  can = capabilities;
  const full = displayMode === 'fullscreen';
  outside.hidden = !can.openLinks;
  expand.hidden = !availableDisplayModes?.includes('fullscreen');
  expand.ariaPressed = String(full);
  expand.onclick = async () => changed({ displayMode: (await request('ui/request-display-mode', { mode: full ? 'inline' : 'fullscreen' })).mode });
}

/** @param {string} url */
async function openLink(url) {
  const { isError } = await request('ui/open-link', { url }).catch(() => ({ isError: true }));
  if (isError) toast('This chat did not open the link.');
}

/** @param {() => Promise<string>} invitation */
export function leadOutside(invitation) {
  outside.onclick = () => invitation().then(openLink, (error) => toast(error.message));
}

/**
 * An agent whose turn ended at a pause needs a message to start another.
 * @param {boolean} wanted
 */
export function offerToGoOn(wanted) {
  goOn.hidden = !wanted || !can.message;
}

goOn.addEventListener('click', async () => {
  goOn.hidden = true;
  const text = 'I have answered in the live view. Go on.';
  const { isError } = await request('ui/message', { role: 'user', content: [{ type: 'text', text }] }).catch(() => ({ isError: true }));
  if (isError) toast('This chat did not take the message. Type it yourself.');
});

/** @param {string} gif in base64 */
export function showGuide(gif) {
  byId('viewport').replaceWith(make('img', { className: 'guide', alt: 'The guide: this run, step by step', src: `data:image/gif;base64,${gif}` }), make('div', { hidden: true }, byId('frame')));
}

/** @param {string} text why there is nothing to show */
export function showNothing(text) {
  document.body.replaceChildren(make('p', { className: 'nothing' }, text));
  document.body.className = '';
}

// A sandbox opens no link by itself.
addEventListener('click', (event) => {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (!link) return;
  event.preventDefault();
  if (/^https?:/.test(link.getAttribute('href') ?? '')) openLink(link.href);
});
