// @ts-check
// The run's story as it happens, and its latest note for whoever presents it.
import { byId, make } from './dom.js';

/** @import { Step } from './protocol.js' */

const maxShown = 1000;
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const list = byId('steps');
let last = 0;
let following = true; // The list keeps to its end, unless the person has scrolled back.

/** @param {Step[]} steps which after a reconnection begin with ones already shown */
export function addSteps(steps) {
  for (const step of steps.filter(({ n }) => n > last)) {
    last = step.n;
    list.append(itemFor(step));
    if (step.kind === 'note') Object.assign(byId('note'), { hidden: false, textContent: step.line });
  }
  while (list.childElementCount > maxShown) list.firstElementChild?.remove();
  follow();
}

/** @param {Step} step */
function itemFor({ n, time, kind, line }) {
  const item = make('li', {},
    make('span', { className: 'number' }, String(n)),
    make('span', { className: 'line', dir: 'auto' }, line),
    make('time', { dateTime: time }, clock.format(new Date(time))));
  item.setAttribute('data-kind', kind);
  return item;
}

function follow() {
  if (following) list.scrollTop = list.scrollHeight;
}

list.addEventListener('scroll', () => {
  following = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
});
new ResizeObserver(follow).observe(list);
