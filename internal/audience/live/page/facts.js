// @ts-check
// What a question's card says an approval would allow.
import { make } from './dom.js';

/** @import { Dialog, Pause } from './protocol.js' */

/**
 * @param {Pause} pause
 * @param {Dialog} [dialog]
 * @returns {HTMLElement[]}
 */
export function factsOf({ site, control, request, values = [] }, dialog) {
  /** @type {(name: string, value: string) => HTMLElement[]} */
  const row = (name, value) => [make('dt', { dir: 'auto' }, name), make('dd', { dir: 'auto' }, value)];
  const ours = { Site: site, Step: control, 'Page says': dialog?.message, Request: request };
  return [make('dl', { className: 'facts' },
    ...Object.entries(ours).flatMap(([name, value]) => (value ? row(name, value) : [])),
    ...(values.length ? [make('dt', { className: 'values' }, 'In the form')] : []),
    ...values.flatMap(({ name, value }) => row(name, value)))];
}
