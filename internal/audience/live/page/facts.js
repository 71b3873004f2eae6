// @ts-check
// What a question's card says an approval would allow.
import { make } from './dom.js';

/** @import { Dialog, Pause } from './protocol.js' */
/** @typedef {{name: string, value: string}} Value */
/** @typedef {{name: string, from: string, to: string, secret?: boolean}} Edit */
/** @typedef {{method: string, route: string, query?: Value[], body?: Value[], cut?: boolean}} Sent */

const shownAtFirst = 300;
const fewFields = 4;

/**
 * @param {Pause & {summary?: string, harm?: string, items?: string[], edits?: Edit[], requests?: Sent[]}} pause
 * @param {Dialog} [dialog]
 * @returns {HTMLElement[]}
 */
export function factsOf({ summary, harm, site, control, request, values = [], items = [], edits = [], requests = [] }, dialog) {
  const ours = { Site: site, Step: control, 'Page says': dialog?.message, Request: request };
  const others = values.filter((value) => !edits.some((edit) => edit.name === value.name && edit.to === value.value));
  const fields = others.flatMap(({ name, value }) => row(name, ...readable(value)));
  const folds = edits.length > 0 && others.length > fewFields && harm !== 'pay'; // an amount matters, changed or not
  return [
    make('p', { className: 'summary', dir: 'auto' }, summary ?? ''),
    make('dl', { className: 'facts' },
      ...Object.entries(ours).flatMap(([name, value]) => (value ? row(name, ...readable(value)) : [])),
      ...group('It concerns', items.map((item) => make('dd', { className: 'whole', dir: 'auto' }, item))),
      ...group('Changed', edits.flatMap((edit) => row(edit.name, ...changeOf(edit)))),
      ...(folds ? [] : group('In the form', fields))),
    ...(folds ? [folded('The rest of the form', group('Unchanged', fields))] : []),
    ...requests.map((sent) => folded(`What would be sent (${sent.method})`, rowsOf(sent))),
  ];
}

/** @param {string} name @param {...(Node | string)} value */
const row = (name, ...value) => [make('dt', { dir: 'auto' }, name), make('dd', { dir: 'auto' }, ...value)];

/** @param {string} title @param {HTMLElement[]} rows */
const group = (title, rows) => (rows.length ? [make('dt', { className: 'values' }, title), ...rows] : []);

/** @param {string} title @param {HTMLElement[]} rows */
const folded = (title, rows) => make('details', {}, make('summary', {}, title), make('dl', { className: 'facts' }, ...rows));

/** @param {Edit} edit */
function changeOf({ from, to, secret }) {
  if (secret) return ['A new secret, not shown'];
  return [...(from ? [make('del', {}, ...readable(from)), ' → '] : []), make('ins', {}, ...readable(to || '(empty)'))];
}

/** @param {Sent} sent */
function rowsOf({ route, query = [], body = [], cut }) {
  /** @param {Value} value */
  const pair = ({ name, value }) => (name ? row(name, ...readable(value)) : [make('dd', { className: 'whole', dir: 'auto' }, ...readable(value))]);
  return [...row('To', route), ...group('Query', query.flatMap(pair)), ...group(cut ? 'Body (only its start)' : 'Body', body.flatMap(pair))];
}

/** A long text's start, with a button for the rest. @param {string} text @returns {(Node | string)[]} */
function readable(text) {
  const letters = [...text];
  if (letters.length <= shownAtFirst) return [text];
  const more = make('button', { type: 'button', className: 'more' }, `… read all ${letters.length.toLocaleString()} characters`);
  more.onclick = () => more.replaceWith(letters.slice(shownAtFirst).join(''));
  return [letters.slice(0, shownAtFirst).join(''), more];
}
