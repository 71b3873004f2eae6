// @ts-check
// Who is watching, who asks for control, and how a guest becomes the owner.
import { byId, changeDetector, counted, make, setText, typed } from './dom.js';
import { toast } from './toast.js';

/** @import { Send, State } from './protocol.js' */

/**
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function peoplePanel(send) {
  const guest = typed('guest', HTMLDetailsElement);
  const requestsChanged = changeDetector();
  const pauseChanged = changeDetector();
  const revokedChanged = changeDetector();
  let wasMember = false;

  /** @param {string} member */
  function request(member) {
    return make('li', { className: 'card' },
      make('p', {}, make('b', {}, member), ' asks to drive your browser.'),
      make('div', { className: 'actions' },
        make('button', { type: 'button', onclick: () => send({ type: 'deny', member }) }, 'Not now'),
        make('button', { type: 'button', className: 'primary', onclick: () => send({ type: 'grant', member }) }, 'Let them drive')));
  }

  return (state) => {
    const asking = state.you === 'owner' ? state.wants_control : [];
    if (requestsChanged(asking)) byId('requests').replaceChildren(...asking.map(request));
    byId('people').replaceChildren(...chips(state));
    guest.hidden = state.you !== 'guest' || state.ended === true;
    setText('guest-title', state.revoked ? 'You are a guest: your key was revoked.' : 'You are a guest. Is this your run?');
    if (revokedChanged(state.revoked) && state.revoked && wasMember) toast('Your key was revoked. You can still watch, and need a new invitation to do more.', { stays: true });
    wasMember = state.you !== 'guest';
    setText('invite-command', `roombrowser invite --member ${state.owner}`);
    if (pauseChanged(state.pause?.id) && state.pause) guest.open = true;
  };
}

/** @param {State} state */
function chips(state) {
  const members = state.members.map((name) => {
    const driving = name === state.controller;
    const remarks = [name === state.name && 'you', name === state.owner && 'owner', driving && 'driving'].filter(Boolean).join(', ');
    return make('li', { className: driving ? 'driver' : '' }, remarks ? `${name} (${remarks})` : name);
  });
  return state.guests ? [...members, make('li', {}, counted(state.guests, 'guest'))] : members;
}
