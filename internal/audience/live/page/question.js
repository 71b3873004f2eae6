// @ts-check
// The cards that say what the run waits for, and let its owner answer.
import { byId, changeDetector, make } from './dom.js';
import { factsOf } from './facts.js';
import { endToast, toast } from './toast.js';

/** @import { Pause, Send, State } from './protocol.js' */

/** @type {Record<string, {title: string, toDo: string}>} by the kind of pause: for its owner, and for the others */
const wording = {
  irreversible: { title: 'Approve this step?', toDo: 'to approve a step' },
  leaving_site: { title: 'Go to another site?', toDo: 'to allow another site' },
  upload: { title: 'Upload this file?', toDo: 'to approve an upload' },
  sign_in: { title: 'Only you can do this', toDo: 'to sign in' },
  asked: { title: 'Over to you', toDo: 'to answer' },
  stopped: { title: 'The agent is stopped', toDo: 'to let the agent go on' },
};

/** @type {Record<string, string>} */
const widerScopes = { run: 'Approve all like it in this run', always: 'Approve all like it for 30 days' };

/** A question that takes another's place cannot be approved at once, or a click meant for the first would do it. */
const readingMs = 800;
/** An answer that has not ended its question by then was lost or refused, and can be given again. */
const sendingMs = 3000;
const longestReply = 4096; // Bytes, as the engine counts them.

/** Replies that have not been sent, by their question's words: after a restart it may have another id. @type {Map<string, string>} */
const drafts = new Map();

/**
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function questionCard(send) {
  /** @type {Map<string, ReturnType<typeof cardFor>>} */
  const cards = new Map();

  return (state) => {
    const pauses = state.pauses ?? (state.pause ? [state.pause] : []);
    const hadAny = cards.size > 0;
    for (const [id, card] of cards) {
      if (pauses.some((pause) => pause.id === id)) continue;
      cards.delete(id);
      card.remove();
      for (const other of cards.values()) other.hold(readingMs); // They move up under the pointer.
    }
    for (const pause of pauses) {
      const known = cards.get(pause.id);
      const card = known ?? cardFor(pause, send);
      card.show(state, pause);
      if (known) continue;
      cards.set(pause.id, card);
      if (state.you === 'owner') endToast();
      byId('questions').append(card.form);
      if (hadAny) card.hold(readingMs);
      // The heading gets the focus, since a key that was on its way must not press Approve.
      if (state.you === 'owner' && !state.driving && cards.size === 1) card.title.focus({ preventScroll: true });
    }
  };
}

/**
 * @param {Pause} first the question as it was first shown
 * @param {Send} send
 */
function cardFor({ id, kind, reason: words, scopes = [], for: member }, send) {
  const [signIn, stopped] = [kind === 'sign_in', kind === 'stopped'];
  const takesReply = kind === 'asked' || stopped;
  const draft = `${kind} ${words}`;
  const factsChanged = changeDetector();
  /** @type {State} */
  let shown;
  let held = 0;
  /** @type {boolean | undefined} */
  let said;

  /** @type {(label: string, className: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, className, onclick) => make('button', { type: 'button', className, onclick }, label);
  const title = make('h2', { tabIndex: -1 });
  const reason = make('p', { dir: 'auto', className: 'reason' });
  const facts = make('div', { className: 'about' });
  const reply = make('textarea', { rows: 2, dir: 'auto', value: drafts.get(draft) ?? '' });
  const replyRow = make('label', {}, stopped ? 'Tell the agent what to do instead (optional)' : 'Your reply (optional)', reply);
  const hint = make('p', { className: 'muted' });
  const decline = button('Decline', '', () => answer(false));
  const approve = button(stopped ? 'Let it go on' : takesReply ? 'Done' : 'Approve', 'primary', () => answer(true));
  const drive = button('', 'primary', () => send({ type: shown.driving ? 'release' : 'take' }));
  const focus = button("Show Chrome's window", 'primary', () => send({ type: 'focus' }));
  const wider = scopes.filter((scope) => widerScopes[scope]).map((scope) => button(widerScopes[scope], 'wider', () => answer(true, scope)));
  const actions = make('div', { className: 'actions' }, ...(stopped ? [] : [decline]), ...(signIn ? [drive, focus] : [approve, ...wider]));
  const form = make('section', { className: 'card question' }, title, reason, facts, replyRow, hint, actions);

  const excess = () => new TextEncoder().encode(reply.value).length - longestReply;
  const canAnswer = () => !held && !shown.offline && excess() <= 0;

  /** @param {boolean} yes @param {string} [scope] */
  function answer(yes, scope) {
    if (!canAnswer()) return;
    send({ type: 'answer', id, approve: yes, text: reply.value, scope });
    said = yes;
    hold(sendingMs);
    if (shown.driving) send({ type: 'release' }); // Or the agent could not act on the answer.
  }

  /** @param {number} ms */
  function hold(ms) {
    clearTimeout(held);
    held = setTimeout(() => {
      [held, said] = [0, undefined];
      refresh();
    }, ms);
    refresh();
  }

  function refresh() {
    for (const each of [decline, approve, ...wider]) each.disabled = !canAnswer();
    for (const each of [drive, focus]) each.disabled = shown.offline === true;
    write(hint, shown.you === 'owner' ? hintNow() : '');
    hint.className = excess() > 0 ? 'bad' : 'muted';
  }

  function hintNow() {
    if (excess() > 0) return `That is too long to send, by about ${Math.ceil(reply.value.length * excess() / (longestReply + excess()))} characters.`;
    if (shown.offline) return 'You can answer when the connection is back.';
    return takesReply && !shown.driving ? 'Take over first if you need to use the page.' : '';
  }

  reply.addEventListener('input', () => {
    drafts.set(draft, reply.value);
    refresh();
  });
  reply.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || matchMedia('(pointer: coarse)').matches) return;
    event.preventDefault();
    answer(true);
  });

  /** @param {State} state @param {Pause} pause */
  function show(state, pause) {
    shown = state;
    const mine = state.you === 'owner';
    const { title: asking = 'The run needs you', toDo = '' } = wording[kind] ?? {};
    const whose = member === state.name ? 'your' : `${member}'s`;
    if (member) write(title, mine ? `Approve ${whose} step?` : `Waiting for ${state.owner} to approve ${whose} step`);
    else write(title, mine ? asking : `Waiting for ${state.owner} ${toDo}`);
    write(reason, mine || !(signIn || stopped) ? pause.reason : ''); // Their reasons speak to the owner.
    write(drive, state.driving ? 'Done, hand back' : `Take over and ${pause.control ? 'fill it in' : 'sign in'}`);
    if (factsChanged([pause, state.dialog])) facts.replaceChildren(...factsOf(pause, state.dialog));
    actions.hidden = !mine;
    replyRow.hidden = !mine || !takesReply;
    drive.hidden = pause.window === true;
    focus.hidden = !pause.window;
    refresh();
  }

  function remove() {
    form.remove();
    if (said !== undefined) drafts.delete(draft);
    if (said && !member) toast('Sent. If the agent is waiting in your chat, tell it to go on.');
  }

  return { form, title, show, hold, remove };
}

/**
 * Leaves the same text alone, or a screen reader would say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
