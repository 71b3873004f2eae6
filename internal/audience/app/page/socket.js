// @ts-check
// Takes the place of the live view's websocket: the same messages, by calls of the tool live_view.
// The key and the frames stay in this page's memory. Nothing is saved with the host or told to the model.
import { leadOutside, offer, offerToGoOn, showGuide, showNothing } from './extras.js';
import { fit } from './fit.js';
import { greet, listen, request } from './host.js';
import { inSight } from './sight.js';

/** @import { Incoming, Send, State } from './protocol.js' */
/** @import { Context, ToolResult } from './host.js' */
/** @typedef {'lost' | 'full' | 'ended'} Outage */
/** @typedef {{state?: State, frame?: string, messages?: Incoming[], guide?: string, seen?: string}} News */

const drivingGapMs = 50;
const watchingGapMs = 250;
const slowestRetryMs = 5000;
const patienceMs = 30_000;
/** A call's arguments are at most 1 MB, and a message of text up to 120 KB. */
const mostChars = 150_000;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {ToolResult} result @returns {{error?: string, reason?: string}} */
function headOf(result) {
  try {
    return JSON.parse(result.content?.[0]?.text?.split('\n')[0] ?? '');
  } catch {
    return {};
  }
}

/** @returns {Promise<ToolResult>} of the browser_open that brought this App */
function opening() {
  return new Promise((resolve) => {
    listen('ui/notifications/tool-result', resolve);
    listen('ui/notifications/tool-cancelled', () => resolve({}));
    greet().then(({ hostCapabilities, hostContext }) => {
      /** @param {Context} change */
      function adapt(change) {
        Object.assign(hostContext, change);
        fit(hostContext);
        offer(hostCapabilities, hostContext, adapt);
      }
      listen('ui/notifications/host-context-changed', adapt);
      adapt({});
    });
  });
}

/**
 * @param {object} on
 * @param {(message: Incoming) => void} on.message
 * @param {(jpeg: Blob, shown: () => void) => void} on.frame
 * @param {(why: Outage) => void} on.outage
 * @returns {Send}
 */
export function connect(on) {
  const pass = { run: '', key: '' };
  /** @type {Parameters<Send>[0][]} */
  const queue = [];
  /** @type {State | undefined} */
  let state;
  let seen = '';
  let [connected, sending, over] = [false, false, false];
  let answeredHere = false;

  /** @param {object} args */
  async function call(args) {
    /** @type {ToolResult} */
    const result = await request('tools/call', { name: 'live_view', arguments: { ...pass, ...args } }, patienceMs);
    if (!result.isError) return result._meta ?? {};
    const { error, reason } = headOf(result);
    throw new Error(reason, { cause: error });
  }

  /** @param {News} news */
  function deliver({ state: next, frame, messages = [], guide }) {
    if (next) {
      state = next;
      over ||= next.ended === true;
      on.message(next);
    }
    if (frame) on.frame(new Blob([Uint8Array.from(atob(frame), (c) => c.charCodeAt(0))]), () => {});
    for (const message of messages) {
      on.message(message);
      if (message.type === 'steps' && message.steps.some(({ by, kind }) => !by && !['answer', 'pause', 'takeover'].includes(kind))) answeredHere = false;
    }
    offerToGoOn(answeredHere && !over && !state?.pause && !state?.driving);
    if (guide) showGuide(guide);
  }

  async function poll() {
    for (let retryMs = watchingGapMs; !over; ) {
      await inSight();
      try {
        /** @type {News} */
        const news = (await call({ seen }))['roombrowser/live'];
        [seen, connected, retryMs] = [news.seen ?? '', true, watchingGapMs];
        deliver(news);
        await sleep(state?.driving ? drivingGapMs : watchingGapMs);
      } catch (error) {
        [seen, connected] = ['', false];
        over ||= error instanceof Error && ['unknown_run', 'not_yours'].includes(String(error.cause));
        if (over && !state) showNothing('This view of the browser has ended.');
        else on.outage(over ? 'ended' : 'lost');
        await sleep(retryMs);
        retryMs = Math.min(2 * retryMs, slowestRetryMs);
      }
    }
  }

  /** One call at a time keeps the input in order. */
  async function flush() {
    sending = true;
    while (queue.length) {
      let chars = 0;
      const full = queue.findIndex((message, i) => {
        chars += JSON.stringify(message).length;
        return i > 0 && (chars > mostChars || i >= 500);
      });
      try {
        deliver((await call({ seen, send: queue.splice(0, full < 0 ? queue.length : full) }))['roombrowser/live']);
      } catch {
        queue.length = 0; // A late click would land on another page.
        on.message({ type: 'error', error: 'failed', reason: 'The chat did not pass that on. Look at the page, and try again.' });
      }
    }
    sending = false;
  }

  /** @type {Send} */
  function send(message) {
    if (!connected || over) return;
    answeredHere ||= state?.pause !== undefined && ['answer', 'take'].includes(message.type);
    const last = queue.at(-1);
    if (message.action === 'move' && last?.action === 'move' && last.button === message.button) queue.pop();
    queue.push(message);
    if (!sending) flush();
  }

  listen('ui/resource-teardown', () => {
    over = true;
  });
  leadOutside(async () => (await call({ invite: true }))['roombrowser/invitation']);
  opening().then((result) => {
    Object.assign(pass, { run: result._meta?.['roombrowser/run'], key: result._meta?.['roombrowser/key'] });
    if (pass.key) poll();
    else showNothing(headOf(result).error || !result.content ? 'No page was opened.' : 'This chat did not pass on what the live view needs. Use the link in the answer.');
  });
  return send;
}
