// @ts-check
// The messages of the live view's websocket.

/**
 * @typedef {object} State
 * @property {'state'} type
 * @property {'owner' | 'member' | 'guest'} you
 * @property {string} [name] this viewer's
 * @property {string} owner
 * @property {boolean} driving
 * @property {string} [controller]
 * @property {string[]} wants_control
 * @property {string[]} members
 * @property {number} guests
 * @property {string} url
 * @property {string} [title]
 * @property {number} width
 * @property {number} height
 * @property {boolean} hidden
 * @property {Pause} [pause]
 * @property {Dialog} [dialog]
 * @property {string[]} [options]
 * @property {boolean} [crashed]
 * @property {boolean} [ended]
 */

/**
 * @typedef {object} Pause
 * @property {string} id
 * @property {string} kind
 * @property {string} reason
 * @property {boolean} [window] it can only be done in Chrome's own window
 * @property {string} [site]
 * @property {string} [control]
 * @property {{name: string, value: string}[]} [values]
 * @property {string} [request]
 * @property {{x: number, y: number, width: number, height: number}} [box] in fractions of the frame
 */

/** @typedef {{kind: string, message: string, default?: string}} Dialog */
/** @typedef {{n: number, time: string, kind: string, line: string, by?: string}} Step */
/** @typedef {State | {type: 'steps', steps: Step[]} | {type: 'error', error: string, reason: string}} Incoming */
/** @typedef {(message: {type: string} & Record<string, unknown>) => void} Send */

/**
 * The protocol's sum of the modifier keys held during an event.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function modifiersOf(event) {
  return (event.altKey ? 1 : 0) + (event.ctrlKey ? 2 : 0) + (event.metaKey ? 4 : 0) + (event.shiftKey ? 8 : 0);
}
