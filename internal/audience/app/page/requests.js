// @ts-check
// Takes the place of the live view's requests beside its websocket.

/** @returns {Promise<{replay?: string, guide?: string}>} nothing: the last state has the links */
export async function fetchRecords() {
  return {};
}

/**
 * @param {File[]} _files
 * @returns {Promise<string>} what went wrong
 */
export async function postFiles(_files) {
  return 'A chat cannot carry files to the page. Press "Open in your browser" at the top, and choose it there.';
}

/**
 * @param {string} [_revoke]
 * @returns {Promise<{permissions?: import('./permissions.js').Permission[], reason?: string} | undefined>} nothing: the App's key is good for one run, and permissions are the member's
 */
export async function fetchPermissions(_revoke) {
  return undefined;
}
