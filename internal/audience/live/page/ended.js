// @ts-check
// What a run that has ended leaves to its owner and members.
import { byId, setText, typed } from './dom.js';

/** @param {{replay?: string, guide?: string}} links */
export function showRecords({ replay, guide }) {
  for (const [id, link] of Object.entries({ replay, guide })) {
    Object.assign(typed(id, HTMLAnchorElement), { hidden: !link, href: link ?? '' });
  }
  byId('records').hidden = !replay;
  setText('no-records', replay ? '' : 'If it left a replay, its owner and invited members find it at this link.');
}
