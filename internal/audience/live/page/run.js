// @ts-check
// A run's live view: joins the connection to the parts of the page.
import { controlBar, showOutage } from './bar.js';
import { copy } from './clipboard.js';
import { byId } from './dom.js';
import { showRecords } from './ended.js';
import { forwardKeyboard } from './keyboard.js';
import { tellOutcome } from './outcomes.js';
import { peoplePanel } from './people.js';
import { permissionsPanel } from './permissions.js';
import { filePicker, optionsPicker, valuePicker } from './pickers.js';
import { forwardPointer } from './pointer.js';
import { mergeDoublePresses } from './presses.js';
import { dialogPrompt } from './prompts.js';
import { questionCard } from './question.js';
import { fetchRecords, postFiles } from './requests.js';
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
    else if (message.type === 'clipboard') copy(message);
    else if (message.type === 'error') toast(message.reason, { stays: message.error === 'declined' && !driving() });
    else if (message.type === 'steps') for (const step of addSteps(message.steps)) if (state) tellOutcome(step, state);
  },
  outage(why) {
    if (state) show({ ...state, ended: why === 'ended', offline: true });
    if (why !== 'ended') showOutage(why);
    else if (state) fetchRecords().then(showRecords);
    else location.reload(); // The run ended as this page loaded, and the engine has a page for that.
  },
});

const parts = [
  showScreen, controlBar(send), questionCard(send), peoplePanel(send), permissionsPanel, showRecords,
  dialogPrompt(send), optionsPicker(send), valuePicker(send), filePicker(send, postFiles),
];

/** @param {State} next */
function show(next) {
  const live = !next.offline && !next.ended;
  // Nothing may look as if it could be answered when no answer would arrive. A question stays, for the reply that is being typed.
  state = live ? next : { ...next, driving: false, recording: false, wants_control: [], dialog: undefined, picker: undefined };
  if (state.ended) state = { ...state, pause: undefined, pauses: undefined };
  for (const part of parts) part(state);
  byId('watching').hidden = !live;
  byId('ended').hidden = !state.ended;
}

const driving = () => state?.driving === true;
mergeDoublePresses();
forwardPointer(send, driving);
forwardKeyboard((message) => {
  if (driving()) send(message);
});
byId('screen').addEventListener('click', () => {
  if (state?.you === 'owner' && !state.driving && !state.ended) toast('This is a picture of the page. Take over to use it.');
});
