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
 * @property {Pause[]} [pauses] all of them; pause is the first
 * @property {Picker} [picker]
 * @property {Dialog} [dialog]
 * @property {string[]} [options]
 * @property {boolean} [crashed]
 * @property {boolean} [ended]
 * @property {boolean} [recording]
 * @property {boolean} [revoked]
 * @property {string} [replay]
 * @property {string} [guide]
 * @property {boolean} [offline] the page's own mark on the last state that it had
 */

/**
 * @typedef {object} Pause
 * @property {string} id
 * @property {string} kind
 * @property {string} reason
 * @property {string} [harm]
 * @property {string[]} [scopes]
 * @property {string} [for] the member whose step it holds
 * @property {boolean} [window] it can only be done in Chrome's own window
 * @property {string} [site]
 * @property {string} [control]
 * @property {{name: string, value: string}[]} [values]
 * @property {string} [request]
 * @property {{x: number, y: number, width: number, height: number}} [box] in fractions of the frame
 */

/**
 * @typedef {object} Picker
 * @property {number} id
 * @property {string} kind
 * @property {string} [name]
 * @property {string} [value]
 * @property {string} [min]
 * @property {string} [max]
 * @property {string} [step]
 * @property {string} [accept]
 * @property {boolean} [multiple]
 * @property {Option[]} [options]
 */

/** @typedef {{label: string, value: string, group?: string, selected?: boolean}} Option */
/** @typedef {{kind: string, message: string, default?: string}} Dialog */
/** @typedef {{n: number, time: string, kind: string, line: string, by?: string, outcome?: string, for?: string}} Step */
/** @typedef {State | {type: 'steps', steps: Step[]} | {type: 'error', error: string, reason: string} | {type: 'clipboard', text: string, cut?: boolean}} Incoming */
/** @typedef {(message: {type: string} & Record<string, unknown>) => void} Send */

/**
 * The protocol's sum of the modifier keys held during an event.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function modifiersOf(event) {
  return (event.altKey ? 1 : 0) + (event.ctrlKey ? 2 : 0) + (event.metaKey ? 4 : 0) + (event.shiftKey ? 8 : 0);
}
