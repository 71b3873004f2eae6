// @ts-check
// The run's story as it happens, and its latest note for whoever presents it.
import { byId, make } from './dom.js';

/** @import { Step } from './protocol.js' */

const maxShown = 1000;
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const list = byId('steps');
let last = 0;
let following = true; // The list keeps to its end, unless the person has scrolled back.
let scrolledTo = 0;

/**
 * @param {Step[]} steps which after a reconnection begin with ones already shown
 * @returns {Step[]} those that have happened since the page opened, and were not shown
 */
export function addSteps(steps) {
  const fresh = steps.filter(({ n }) => n > last);
  const isHistory = last === 0;
  for (const step of fresh) {
    last = step.n;
    list.append(itemFor(step));
    if (step.kind === 'note') Object.assign(byId('note'), { hidden: false, textContent: step.line });
  }
  while (list.childElementCount > maxShown) list.firstElementChild?.remove();
  follow();
  return isHistory ? [] : fresh;
}

/** @param {Step} step */
function itemFor({ n, time, kind, line, outcome }) {
  const item = make('li', {},
    make('span', { className: 'number' }, String(n)),
    make('span', { className: 'line', dir: 'auto' }, line),
    make('time', { dateTime: time }, clock.format(new Date(time))));
  item.setAttribute('data-kind', kind);
  if (outcome) item.setAttribute('data-outcome', outcome);
  return item;
}

function follow() {
  if (!following) return;
  list.scrollTop = list.scrollHeight;
  scrolledTo = list.scrollTop;
}

// The event comes late, when the list may have grown or shrunk again. Only a move upwards is the person's.
list.addEventListener('scroll', () => {
  following = list.scrollHeight - list.scrollTop - list.clientHeight < 40 || (following && list.scrollTop >= scrolledTo);
  scrolledTo = list.scrollTop;
});
new ResizeObserver(follow).observe(list);
