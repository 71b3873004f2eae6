// @ts-check

/** @typedef {'localStorage' | 'sessionStorage'} Area */

/**
 * The items of an area as JSON, or "" if the page is of another origin.
 * @param {string} origin
 * @param {Area} area
 */
function readItems(origin, area) {
  if (location.origin !== origin) return '';
  const storage = window[area];
  // By index, since a key such as "length" or "key" hides from Object.entries.
  const keys = Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? '');
  return JSON.stringify(keys.map((key) => [key, storage.getItem(key)]));
}

/**
 * Adds items to an area, and says whether the page is of that origin.
 * @param {string} origin
 * @param {Area} area
 * @param {[string, string][]} items
 */
function writeItems(origin, area, items) {
  if (location.origin !== origin || window !== top) return false;
  for (const [key, value] of items) window[area].setItem(key, value);
  return true;
}
