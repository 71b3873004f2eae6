// @ts-check
// Who drives, and the buttons that change it or steer the tab.
import { byId, setText } from './dom.js';
import { focusKeyboard } from './keyboard.js';

/** @import { Send, State } from './protocol.js' */
/** @import { Outage } from './socket.js' */

/**
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function controlBar(send) {
  const button = byId('control');
  const tools = byId('tools');
  let action = 'take';

  button.addEventListener('click', () => send({ type: action }));
  for (const type of ['back', 'forward', 'reload']) byId(type).addEventListener('click', () => send({ type }));

  return (state) => {
    const offer = offerTo(state);
    action = offer.action;
    setText('control', offer.label);
    button.hidden = state.you === 'guest' || state.ended === true;
    button.classList.toggle('primary', state.driving);
    const began = state.driving && tools.hidden;
    tools.hidden = !state.driving;
    byId('driving').hidden = !state.driving || state.pause !== undefined;
    if (began) focusKeyboard();
    showStatus(...statusOf(state));
    const asked = state.you === 'owner' && (state.pause || state.wants_control.length);
    document.title = `${asked ? '● Needs you · ' : ''}${state.title || 'Live view'} · roombrowser`;
  };
}

/** @param {Exclude<Outage, 'ended'>} why */
export function showOutage(why) {
  showStatus('trouble', why === 'full' ? 'Too many viewers. Waiting for a seat…' : 'Reconnecting…');
}

/**
 * @param {string} mood which the style sheet turns into colours
 * @param {string} text
 */
function showStatus(mood, text) {
  document.body.setAttribute('data-mood', mood);
  setText('status', text);
}

/** @param {State} state */
function offerTo(state) {
  if (state.driving) return { label: 'Hand back', action: 'release' };
  if (state.you === 'owner') return { label: 'Take over', action: 'take' };
  if (state.wants_control.includes(state.name ?? '')) return { label: 'Stop asking', action: 'release' };
  return { label: 'Ask to drive', action: 'take' };
}

/**
 * @param {State} state
 * @returns {[string, string]}
 */
function statusOf(state) {
  if (state.ended) return ['ended', 'Ended'];
  if (state.crashed) return ['trouble', 'The browser has gone'];
  if (state.driving) return ['driving', 'You are driving'];
  if (state.controller) return ['person', `${state.controller} is driving`];
  if (state.pause) return ['waiting', `Waiting for ${state.you === 'owner' ? 'you' : state.owner}`];
  return ['agent', 'The agent is driving'];
}
