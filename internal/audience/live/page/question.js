// @ts-check
// The card that says what the run waits for, and lets its owner answer.
import { byId, changeDetector, make, setText, typed } from './dom.js';
import { toast } from './toast.js';

/** @import { Dialog, Pause, Send, State } from './protocol.js' */

/** @type {Record<string, {title: string, toDo: string}>} by the kind of pause: for its owner, and for the others */
const wording = {
  irreversible: { title: 'Approve this step?', toDo: 'to approve a step' },
  leaving_site: { title: 'Go to another site?', toDo: 'to allow another site' },
  upload: { title: 'Upload this file?', toDo: 'to approve an upload' },
  sign_in: { title: 'Only you can do this', toDo: 'to sign in' },
  asked: { title: 'Over to you', toDo: 'to answer' },
};

/** A question that takes another's place cannot be approved at once, or a click meant for the first would do it. */
const readingMs = 800;

const card = byId('question');
const reply = typed('reply', HTMLInputElement);
const approve = typed('approve', HTMLButtonElement);

/**
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function questionCard(send) {
  const factsChanged = changeDetector();
  /** @type {State | undefined} */
  let shown;
  let approved = ''; // The id of the question that this page last said yes to.

  /** @param {boolean} yes */
  function answer(yes) {
    if (!shown?.pause) return;
    send({ type: 'answer', id: shown.pause.id, approve: yes, text: reply.value });
    approved = yes ? shown.pause.id : '';
    if (shown.driving) send({ type: 'release' }); // Or the agent could not act on the answer.
  }

  approve.addEventListener('click', () => answer(true));
  byId('decline').addEventListener('click', () => answer(false));
  byId('sign-in').addEventListener('click', () => send({ type: shown?.driving ? 'release' : 'take' }));
  byId('focus').addEventListener('click', () => send({ type: 'focus' }));
  card.addEventListener('submit', (event) => {
    event.preventDefault();
    if (shown?.pause?.kind === 'asked') answer(true);
  });

  return (state) => {
    const [before, { pause }] = [shown?.pause, state];
    shown = state;
    card.hidden = !pause;
    if (before?.id === approved && !pause) toast('Sent. If the agent is waiting in your chat, tell it to go on.');
    if (!pause) return;
    if (factsChanged([pause, state.dialog])) byId('facts').replaceChildren(...factsOf(pause, state.dialog));
    showWords(state, pause);
    if (pause.id === before?.id) return;
    reply.value = '';
    if (before) {
      approve.disabled = true;
      setTimeout(() => { approve.disabled = false; }, readingMs);
    }
    // The heading gets the focus, since a key that was on its way must not press Approve.
    if (state.you === 'owner' && !state.driving) byId('question-title').focus({ preventScroll: true });
  };
}

/**
 * @param {State} state
 * @param {Pause} pause
 */
function showWords(state, pause) {
  const mine = state.you === 'owner';
  const [signIn, asked] = [pause.kind === 'sign_in', pause.kind === 'asked'];
  const { title = 'The run needs you', toDo = '' } = wording[pause.kind] ?? {};
  setText('question-title', mine ? title : `Waiting for ${state.owner} ${toDo}`);
  setText('question-reason', mine || !signIn ? pause.reason : ''); // A sign-in's reason gives the owner orders.
  setText('question-hint', mine && asked && !state.driving ? 'Take over first if you need to use the page.' : '');
  setText('approve', asked ? 'Done' : 'Approve');
  setText('sign-in', state.driving ? 'Done, hand back' : `Take over and ${pause.control ? 'fill it in' : 'sign in'}`);
  byId('question-actions').hidden = !mine;
  byId('reply-row').hidden = !mine || !asked;
  byId('sign-in').hidden = !signIn || pause.window === true;
  byId('focus').hidden = !pause.window;
  byId('decline').hidden = signIn;
  approve.hidden = signIn;
}

/**
 * @param {Pause} pause
 * @param {Dialog} [dialog]
 */
function factsOf({ site, control, request, values = [] }, dialog) {
  /** @type {(name: string, value: string) => HTMLElement[]} */
  const row = (name, value) => [make('dt', { dir: 'auto' }, name), make('dd', { dir: 'auto' }, value)];
  const ours = { Site: site, Step: control, 'Page says': dialog?.message, Request: request };
  return [
    ...Object.entries(ours).flatMap(([name, value]) => (value ? row(name, value) : [])),
    ...(values.length ? [make('dt', { className: 'values' }, 'In the form')] : []),
    ...values.flatMap(({ name, value }) => row(name, value)),
  ];
}
