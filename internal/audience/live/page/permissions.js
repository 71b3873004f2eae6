// @ts-check
// What a member has let the agent do without asking, and the way to take it back.
import { byId, changeDetector, make } from './dom.js';
import { fetchPermissions } from './requests.js';

/** @typedef {{id: string, origin: string, harm: string, like: string, run?: string, expires?: string}} Permission */

const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const listChanged = changeDetector();
const occasionChanged = changeDetector();

/** @type {Record<string, string>} by harm */
const doings = { send: 'Send', publish: 'Publish', delete: 'Delete', stop: 'Stop', run: 'Run code', save: 'Save changes', unclear: 'Send a request' };

/** Lists them in #permissions, which stays hidden while there are none. */
export async function showPermissions() {
  const answer = await fetchPermissions();
  if (answer) show(answer.permissions ? answer : {});
}

/** In a run's page, an answer may have given one. @param {import('./protocol.js').State} state */
export function permissionsPanel(state) {
  if (!occasionChanged([state.you, state.pause?.id, state.ended])) return;
  if (state.you === 'owner') void showPermissions();
  else show({});
}

/** @param {string} id of one, or '' for all */
async function revoke(id) {
  const answer = await fetchPermissions(id);
  if (answer?.permissions) return show(answer);
  await showPermissions();
  byId('permissions').append(make('p', { className: 'bad', role: 'alert' }, answer?.reason ?? 'The engine did not answer, so nothing was revoked. Try again.'));
}

/** @param {{permissions?: Permission[], reason?: string}} answer */
function show({ permissions = [], reason = '' }) {
  if (!listChanged([permissions, reason])) return;
  const section = byId('permissions');
  section.hidden = permissions.length === 0 && !reason;
  section.replaceChildren(
    make('summary', {}, `Allowed without asking (${permissions.length})`),
    make('p', { className: 'bad' }, reason),
    make('ul', {}, ...permissions.map(itemFor)),
    make('button', { type: 'button', hidden: permissions.length < 2, onclick: () => revoke('') }, 'Revoke all'));
}

/** @param {Permission} permission */
function itemFor({ id, origin, harm, like, expires }) {
  const until = expires ? `Until ${day.format(new Date(expires))}` : 'Until its run closes';
  return make('li', {},
    make('div', {},
      make('b', {}, `${doings[harm] ?? harm} on ${origin.replace(/^https:\/\//, '')}`),
      make('code', { dir: 'auto' }, like),
      make('span', { className: 'muted' }, `${until} · ${id}`)),
    make('button', { type: 'button', ariaLabel: `Revoke ${id}`, onclick: () => revoke(id) }, 'Revoke'));
}
