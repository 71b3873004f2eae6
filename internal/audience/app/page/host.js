// @ts-check
// The chat that shows the App: JSON-RPC with the window that holds this one, as MCP Apps has it.

/**
 * @typedef {object} Context
 * @property {'light' | 'dark'} [theme]
 * @property {{variables?: Record<string, string | undefined>}} [styles]
 * @property {string} [displayMode]
 * @property {string[]} [availableDisplayModes]
 * @property {{height?: number, maxHeight?: number}} [containerDimensions]
 */
/** @typedef {{isError?: boolean, content?: {text?: string}[], _meta?: Record<string, any>}} ToolResult */

/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
/** @type {Map<string, (params: any) => void>} */
const listeners = new Map();
let lastId = 0;

/** @param {object} message */
function post(message) {
  parent.postMessage({ jsonrpc: '2.0', ...message }, '*'); // A sandboxed page is not told its host's origin.
}

/**
 * @param {string} method
 * @param {object} params
 * @param {number} [patienceMs] without it, a host may ask its user first
 * @returns {Promise<any>}
 */
export function request(method, params, patienceMs) {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    waiting.set(id, { resolve, reject });
    if (patienceMs) setTimeout(() => waiting.delete(id) && reject(new Error('the host did not answer')), patienceMs);
    post({ id, method, params });
  });
}

/**
 * @param {string} method
 * @param {object} params
 */
export function notify(method, params) {
  post({ method, params });
}

/**
 * @param {string} method a notification or request of the host's
 * @param {(params: any) => void} listener
 */
export function listen(method, listener) {
  listeners.set(method, listener);
}

addEventListener('message', ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== '2.0') return;
  const { id, method, params, result, error } = data;
  if (method) {
    listeners.get(method)?.(params);
    if (id === undefined) return;
    post(listeners.has(method) || method === 'ping' ? { id, result: {} } : { id, error: { code: -32601, message: 'Method not found' } });
  } else {
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  }
});

/** @returns {Promise<{hostCapabilities: Record<string, unknown>, hostContext: Context}>} */
export async function greet() {
  const { hostCapabilities = {}, hostContext = {} } = await request('ui/initialize', {
    protocolVersion: '2026-01-26',
    appInfo: { name: 'roombrowser', version: '1' },
    appCapabilities: { availableDisplayModes: ['inline', 'fullscreen'] },
  });
  notify('ui/notifications/initialized', {});
  return { hostCapabilities, hostContext };
}
