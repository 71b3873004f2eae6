// @ts-check
// Who drives, and the buttons that change it or steer the tab.
import { nameTab } from './attention.js';
import { byId, setText } from './dom.js';
import { finishTyping, focusKeyboard } from './keyboard.js';

/** @import { Send, State } from './protocol.js' */
/** @import { Outage } from './socket.js' */

/**
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function controlBar(send) {
  const button = byId('control');
  const record = byId('record');
  const tools = byId('tools');
  let action = 'take';

  button.addEventListener('click', () => send({ type: action }));
  record.addEventListener('click', () => {
    send({ type: 'take', record: record.ariaChecked !== 'true' });
    focusKeyboard();
  });
  byId('finish').addEventListener('click', () => send({ type: 'release' }));
  byId('stop').addEventListener('click', () => send({ type: 'stop' }));
  byId('copy').addEventListener('click', () => {
    finishTyping();
    for (const half of ['down', 'up']) send({ type: 'key', action: half, key: 'c', code: 'KeyC', modifiers: 4 }); // Meta, which the engine makes Control where that is the key.
    focusKeyboard();
  });
  for (const type of ['back', 'forward', 'reload']) byId(type).addEventListener('click', () => send({ type }));

  return (state) => {
    const offer = offerTo(state);
    action = offer.action;
    setText('control', offer.label);
    button.hidden = state.you === 'guest' || state.ended === true;
    const owns = state.you === 'owner' && !state.ended;
    record.hidden = !owns;
    record.ariaChecked = String(state.recording === true);
    byId('stop').hidden = !owns || state.controller === state.owner || (state.pauses ?? []).some((pause) => pause.kind === 'stopped');
    for (const each of [button, record]) each.toggleAttribute('disabled', state.offline === true || state.crashed === true);
    byId('stop').toggleAttribute('disabled', state.offline === true);
    document.body.classList.toggle('recording', state.recording === true);
    button.classList.toggle('primary', state.driving);
    const began = state.driving && tools.hidden;
    tools.hidden = !state.driving;
    byId('driving').hidden = !(state.driving || (owns && state.recording)) || state.pause !== undefined;
    byId('finish-row').hidden = state.driving;
    const [title, text] = drivingWords(state);
    setText('driving-title', title);
    setText('driving-text', text);
    if (began) {
      focusKeyboard();
      scrollTo(0, 0); // On a phone, the card that they pressed lies under the picture.
    }
    showStatus(...statusOf(state));
    nameTab(state.title || 'Live view', owns && (state.pause !== undefined || state.wants_control.length > 0));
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

/**
 * @param {State} state
 * @returns {[string, string]}
 */
function drivingWords({ driving, recording }) {
  if (!recording) return ['The page is yours', 'The agent waits until you hand back.'];
  return ['Recording', `${driving ? 'Do the job, then press Finish.' : "Do the job in Chrome's window, or take over to do it here."} Passwords and sign-ins are left out.`];
}

/** @param {State} state */
function offerTo(state) {
  if (state.driving) return { label: state.recording ? 'Finish' : 'Hand back', action: 'release' };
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
  if (state.driving) return ['driving', state.recording ? 'Recording' : 'You are driving'];
  if (state.recording) return ['person', state.you === 'owner' ? 'Recording' : `${state.owner} is recording`];
  if (state.controller) return ['person', `${state.controller} is driving`];
  if (state.pause?.kind === 'stopped') return ['waiting', 'Stopped'];
  if (state.pause) return ['waiting', `Waiting for ${state.you === 'owner' ? 'you' : state.owner}`];
  return ['agent', 'The agent is driving'];
}
