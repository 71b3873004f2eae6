// @ts-check
// The member's key, kept in this origin's storage. A cookie would also go to other ports of the host.

/** Engines under different path prefixes of one origin keep their keys apart. */
const item = `roombrowser-key ${new URL('../..', import.meta.url).pathname}`;

/** @returns {string} the key, or '' for a guest */
export function storedKey() {
  try {
    return localStorage.getItem(item) ?? '';
  } catch {
    return ''; // The browser forbids storage, and a guest needs none.
  }
}

export const withKey = () => ({ 'Roombrowser-Key': storedKey() });

export function canStoreKey() {
  try {
    localStorage.setItem(`${item} trial`, '');
    localStorage.removeItem(`${item} trial`);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key */
export function storeKey(key) {
  localStorage.setItem(item, key);
}

/**
 * Calls back when another tab stores a key, as an invitation does.
 * @param {() => void} changed
 */
export function onKeyChange(changed) {
  addEventListener('storage', (event) => {
    if (event.key === item && event.newValue) changed();
  });
}
