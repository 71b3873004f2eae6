// @ts-check
// Where an invitation leads: it is spent on a key, and the member goes on to their run or a list of them.
import { byId, changeDetector, counted, make, setText } from './dom.js';
import { storedKey, storeKey } from './key.js';

/** @typedef {{run: string, origin?: string, steps: number, pause?: string, live: string}} Run */

const refreshMs = 2000;
const runsChanged = changeDetector();

/** @param {string} path under /live/, wherever a proxy has put that */
const inLive = (path) => new URL(`../${path}`, import.meta.url).href;

/** @param {Run} run whose own link may name another origin than the one that holds our key */
const linkTo = (run) => inLive(run.live.slice(run.live.lastIndexOf('/') + 1));

const withKey = () => ({ 'Roombrowser-Key': storedKey() });

/** @returns {Promise<string>} what went wrong, if anything did */
async function redeem() {
  try {
    storeKey(storedKey()); // Do not spend the invitation on a key that cannot be kept.
  } catch {
    return 'This browser does not let the page keep a key. Allow site data here, or open the invitation in another browser.';
  }
  try {
    const { key, reason } = await (await fetch(location.pathname, { method: 'POST', headers: withKey() })).json();
    if (!key) return reason;
    storeKey(key);
    return '';
  } catch {
    return 'The engine did not answer. Reload this page to try again.';
  }
}

/** @returns {Promise<{member?: string, runs?: Run[]} | undefined>} no member for a stranger, and nothing without the engine */
function fetchRuns() {
  return fetch(inLive('runs.json'), { headers: withKey() }).then((response) => response.json()).catch(() => undefined);
}

/** @param {boolean} goOn to the member's run, once it is plain which one that is */
async function showRuns(goOn) {
  setTimeout(showRuns, refreshMs, goOn);
  if (document.hidden) return;
  const answer = await fetchRuns();
  const { member, runs = [] } = answer ?? {};
  const waiting = runs.filter((run) => run.pause);
  const [likely, other] = waiting.length ? waiting : runs;
  if (goOn && likely && !other) location.assign(linkTo(likely));

  if (!answer) setText('heading', 'The engine is not running');
  else setText('heading', member ? `Hello, ${member}` : 'You need an invitation');
  byId('stranger').hidden = !answer || member !== undefined;
  const summary = runs.length ? 'Your open runs:' : 'This browser can now answer for you. You have no open run; the next one will show here.';
  setText('summary', member ? summary : '');
  if (runsChanged(runs)) byId('runs').replaceChildren(...runs.map(itemFor));
}

/** @param {Run} run */
function itemFor(run) {
  return make('li', {}, make('a', { href: linkTo(run), className: run.pause ? 'waiting' : '' },
    make('b', {}, run.origin || run.run),
    make('span', { className: 'muted' }, `${run.pause ? 'Waiting for you · ' : ''}${counted(run.steps, 'step')}`)));
}

if (location.pathname === new URL(inLive('runs')).pathname) {
  await showRuns(false);
} else {
  const problem = await redeem();
  const landing = new URLSearchParams(location.search).get('run') ?? '';
  if (storedKey() && /^[\w-]+$/.test(landing)) {
    location.replace(inLive(landing));
  } else {
    Object.assign(byId('problem'), { hidden: !problem, textContent: problem });
    if (!problem) history.replaceState(null, '', inLive('runs'));
    await showRuns(!problem);
  }
}
