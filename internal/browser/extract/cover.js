// @ts-check
// A picture of the whole page lays it out anew, so a box measured before could miss its secret.
// An animation covers an element wherever it goes, and changes nothing in the document.

/** @param {boolean} on */
function coverSecrets(on) {
  const world = /** @type {{covers?: Animation[]}} */ (globalThis); // this script's own scope ends with the call
  for (const cover of world.covers ?? []) cover.cancel();
  /** @param {Node} node */
  const holderOf = (node) => node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode).host;
  const elements = new Set((on ? secretPlaces().places : []).map((place) => (place instanceof Range ? holderOf(place.startContainer) : place)));
  const covered = { filter: 'contrast(0)', backgroundColor: 'gray', webkitTextFillColor: 'transparent', textShadow: 'none', fill: 'transparent' };
  world.covers = [...elements].map((element) => element.animate(covered, { fill: 'forwards' }));
}
