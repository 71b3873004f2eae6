// @ts-check
// Where an invitation leads: it is spent on a key, and the member goes on to their run or a list of them.
import { nameTab } from './attention.js';
import { byId, changeDetector, counted, make, setText } from './dom.js';
import { canStoreKey, storedKey, storeKey, withKey } from './key.js';
import { showPermissions } from './permissions.js';

/**
 * @typedef {object} Run
 * @property {string} live
 * @property {string} room
 * @property {number} steps
 * @property {string} [origin]
 * @property {string} [title]
 * @property {string} [pause]
 * @property {string} [waits_for]
 * @property {string} [latest]
 * @property {string} [controller]
 */

const refreshMs = 2000;
const runsChanged = changeDetector();

/** @param {string} path under /live/, wherever a proxy has put that */
const inLive = (path) => new URL(`../${path}`, import.meta.url).href;

/** @param {Run} run whose own link may name another origin than the one that holds our key */
const linkTo = (run) => inLive(run.live.slice(run.live.lastIndexOf('/') + 1));

/** @type {Record<string, string>} by the kind of pause */
const waitsFor = { sign_in: 'a sign-in', asked: 'your answer', stopped: 'you to let it go on' };

/**
 * @param {Record<string, string>} headers with this browser's key, which is then never replaced by another member's
 * @returns {Promise<string>} what went wrong, if anything did
 */
async function redeem(headers) {
  // Do not spend the invitation on a key that cannot be kept.
  if (!canStoreKey()) return 'This browser does not let the page keep a key. Allow site data here, or open the invitation in another browser.';
  try {
    const { key, reason, holder, invited } = await (await fetch(location.pathname, { method: 'POST', headers })).json();
    if (holder) return await wantsToSwitch(holder, invited) ? redeem({}) : '';
    if (!key) return reason;
    storeKey(key);
    return '';
  } catch {
    return 'The engine did not answer. Reload this page to try again.';
  }
}

/**
 * @param {string} holder
 * @param {string} invited
 * @returns {Promise<boolean>}
 */
function wantsToSwitch(holder, invited) {
  setText('heading', `This invitation is for ${invited}`);
  setText('summary', `This browser is ${holder}'s. It can be one member at a time, and the invitation works once: if it was meant for someone else, leave it for them.`);
  return new Promise((resolve) => {
    /** @type {(label: string, className: string, switches: boolean) => HTMLElement} */
    const choice = (label, className, switches) => make('button', {
      type: 'button',
      className,
      onclick() {
        byId('choices').replaceChildren();
        resolve(switches);
      },
    }, label);
    byId('choices').replaceChildren(choice(`Stay ${holder}`, 'primary', false), choice(`Become ${invited}`, '', true));
  });
}

/** @returns {Promise<{member?: string, runs?: Run[]} | undefined>} no member for a stranger, and nothing without the engine */
function fetchRuns() {
  return fetch(inLive('runs.json'), { headers: withKey() }).then((response) => response.json()).catch(() => undefined);
}

/** @param {boolean} goOn to the member's run, once it is plain which one that is */
async function showRuns(goOn) {
  setTimeout(showRuns, refreshMs, goOn);
  const answer = await fetchRuns();
  if (answer?.member) void showPermissions();
  const { member, runs = [] } = answer ?? {};
  const waiting = runs.filter((run) => run.pause);
  const [likely, other] = waiting.length ? waiting : runs;
  nameTab('Your runs', waiting.length > 0);
  if (goOn && likely && !other && !document.hidden) location.assign(linkTo(likely));

  if (!answer) setText('heading', 'The engine is not running');
  else setText('heading', member ? `Hello, ${member}` : 'You need an invitation');
  byId('stranger').hidden = !answer || member !== undefined;
  const summary = runs.length ? 'Your open runs:' : 'This browser can now answer for you. You have no open run; the next one will show here.';
  setText('summary', member ? summary : '');
  if (runsChanged(runs)) byId('runs').replaceChildren(...runs.map(itemFor));
}

/** @param {Run} run */
function itemFor(run) {
  const doing = run.controller ? `${run.controller} is driving` : run.latest ?? '';
  const waits = `Waits for ${waitsFor[run.pause ?? ''] ?? 'your approval'}${run.pause === 'stopped' ? '' : `: ${run.waits_for ?? ''}`}`;
  return make('li', {}, make('a', { href: linkTo(run), className: run.pause ? 'waiting' : '' },
    make('b', { dir: 'auto' }, run.title || run.origin || 'A run with no page'),
    make('span', { className: 'doing' }, run.pause ? waits : doing),
    make('span', { className: 'muted' }, [run.title && run.origin, `room ${run.room}`, counted(run.steps, 'step')].filter(Boolean).join(' · '))));
}

if (location.pathname === new URL(inLive('runs')).pathname) {
  await showRuns(false);
} else {
  const problem = await redeem(withKey());
  const landing = new URLSearchParams(location.search).get('run') ?? '';
  if (storedKey() && /^[\w-]+$/.test(landing)) {
    location.replace(inLive(landing));
  } else {
    Object.assign(byId('problem'), { hidden: !problem, textContent: problem });
    if (!problem) history.replaceState(null, '', inLive('runs'));
    await showRuns(!problem);
  }
}
