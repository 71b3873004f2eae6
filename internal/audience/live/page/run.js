// @ts-check
// A run's live view: joins the connection to the parts of the page.
import { controlBar, showOutage } from './bar.js';
import { byId } from './dom.js';
import { forwardKeyboard } from './keyboard.js';
import { peoplePanel } from './people.js';
import { forwardPointer } from './pointer.js';
import { dialogPrompt, optionsPrompt } from './prompts.js';
import { questionCard } from './question.js';
import { paint, showScreen } from './screen.js';
import { connect } from './socket.js';
import { addSteps } from './steps.js';
import { toast } from './toast.js';

/** @import { State } from './protocol.js' */

/** @type {State | undefined} */
let state;

const send = connect({
  frame: paint,
  message(message) {
    if (message.type === 'state') show(message);
    else if (message.type === 'steps') addSteps(message.steps);
    else if (message.type === 'error') toast(message.reason);
  },
  outage(why) {
    if (state) show({ ...state, ended: why === 'ended' }, false);
    if (why !== 'ended') showOutage(why);
    else if (!state) location.reload(); // The run ended as this page loaded, and the engine has a page for that.
  },
});

const parts = [showScreen, controlBar(send), questionCard(send), peoplePanel(send), dialogPrompt(send), optionsPrompt(send)];

/**
 * @param {State} next
 * @param {boolean} connected
 */
function show(next, connected = true) {
  const live = connected && !next.ended;
  // Nothing may look as if it could be answered when no answer would arrive.
  state = live ? next : { ...next, driving: false, wants_control: [], pause: undefined, dialog: undefined, options: undefined };
  for (const part of parts) part(state);
  byId('control').toggleAttribute('disabled', !live);
  byId('watching').hidden = !live;
  byId('ended').hidden = !state.ended;
}

const driving = () => state?.driving === true;
forwardPointer(send, driving);
forwardKeyboard((message) => {
  if (driving()) send(message);
});
byId('screen').addEventListener('click', () => {
  if (state?.you === 'owner' && !state.driving && !state.ended) toast('This is a picture of the page. Take over to use it.');
});
