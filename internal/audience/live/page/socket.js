// @ts-check
// The connection to the run, which comes back by itself until the run has ended.
import { onKeyChange, storedKey } from './key.js';

/** @import { Incoming, Send } from './protocol.js' */
/** @typedef {'lost' | 'full' | 'ended'} Outage */

const address = `${location.origin}${location.pathname}/ws`;
const firstRetryMs = 250;
const slowestRetryMs = 5000;

/**
 * @param {object} on
 * @param {(message: Incoming) => void} on.message
 * @param {(jpeg: Blob, shown: () => void) => void} on.frame the engine sends few frames beyond those shown
 * @param {(why: Outage) => void} on.outage
 * @returns {Send}
 */
export function connect(on) {
  /** @type {WebSocket} */
  let socket;
  let retryMs = firstRetryMs;
  let ended = false;

  function open() {
    const key = storedKey();
    const current = new WebSocket(address.replace(/^http/, 'ws'), ['roombrowser.paced', ...(key ? [`roombrowser.key.${key}`] : [])]);
    socket = current;
    current.addEventListener('message', ({ data }) => {
      if (data instanceof Blob) {
        on.frame(data, () => sendOn(current, { type: 'shown' }));
        return;
      }
      /** @type {Incoming} */
      const message = JSON.parse(data);
      retryMs = firstRetryMs;
      ended ||= message.type === 'state' && message.ended === true;
      on.message(message);
    });
    current.addEventListener('close', retry);
  }

  async function retry() {
    if (ended) return;
    on.outage('lost');
    const why = await diagnose();
    on.outage(why);
    if (why === 'ended') return;
    setTimeout(open, retryMs);
    retryMs = Math.min(2 * retryMs, slowestRetryMs);
  }

  open();
  onKeyChange(() => sendOn(socket, { type: 'hello', key: storedKey() }));
  return (message) => sendOn(socket, message);
}

/**
 * What is sent during an outage is dropped: a late click would land on another page.
 * @param {WebSocket} socket
 * @param {object} message
 */
function sendOn(socket, message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/**
 * A browser does not say why a websocket was refused, so ask the same address plainly.
 * @returns {Promise<Outage>}
 */
async function diagnose() {
  try {
    const { error } = await (await fetch(address, { signal: AbortSignal.timeout(slowestRetryMs) })).json();
    if (error === 'unknown_run') return 'ended';
    return error === 'limit' ? 'full' : 'lost';
  } catch {
    return 'lost';
  }
}
