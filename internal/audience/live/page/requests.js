// @ts-check
// What a run's page asks of the engine beside its websocket.
import { withKey } from './key.js';

/** @returns {Promise<{replay?: string, guide?: string}>} */
export function fetchRecords() {
  return fetch(`${location.pathname}/records.json`, { headers: withKey() }).then((response) => response.json()).catch(() => ({}));
}

/**
 * @param {string} [revoke] the id of one to end first, or '' for all
 * @returns {Promise<{permissions?: import('./permissions.js').Permission[], reason?: string} | undefined>} nothing without the engine
 */
export function fetchPermissions(revoke) {
  const address = new URL(revoke === undefined ? '../permissions.json' : `../permissions.json?${new URLSearchParams({ id: revoke })}`, import.meta.url);
  return fetch(address, { method: revoke === undefined ? 'GET' : 'DELETE', headers: withKey() }).then((response) => response.json()).catch(() => undefined);
}

/**
 * @param {File[]} files
 * @returns {Promise<string>} what went wrong, if anything did
 */
export async function postFiles(files) {
  const body = new FormData();
  for (const file of files) body.append('file', file);
  const response = await fetch(`${location.pathname}/files`, { method: 'POST', body, headers: withKey() }).catch(() => undefined);
  if (!response) return 'The file did not reach the engine. Choose it again.';
  if (response.ok) return '';
  const { reason } = await response.json().catch(() => ({}));
  return reason ?? `A proxy before the engine refused the file (HTTP ${response.status}). It may allow only smaller ones.`;
}
