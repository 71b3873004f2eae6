// @ts-check
// Tells people how a question ended, when they would not otherwise know.
import { toast } from './toast.js';

/** @import { State, Step } from './protocol.js' */

/**
 * @param {Step} step one that has just happened
 * @param {State} state
 */
export function tellOutcome({ outcome, for: member, by }, { name, owner }) {
  if (member && member === name) {
    if (outcome === 'approved') toast(`${owner} approved your step.`);
    if (outcome === 'declined') toast(`${owner} declined your step, so it was not done.`, { stays: true });
    if (outcome === 'withdrawn') toast('Your step that was waiting has been dropped. Do it again to ask again.', { stays: true });
  } else if (outcome === 'declined') {
    toast(`${(by ?? owner) === name ? 'You' : by ?? owner} declined. ${member ?? 'The agent'} is told so.`);
  }
}
