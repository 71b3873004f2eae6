// @ts-check
// A picture of the whole page lays it out anew, so a box measured before could miss its field.
// An animation covers the field wherever it goes, and changes nothing in the document.

const COVER = 'roombrowser-cover';

/** @param {boolean} on */
function coverSecrets(on) {
  for (const field of filledSecrets()) {
    for (const animation of field.getAnimations()) {
      if (animation.id === COVER) animation.cancel();
    }
    if (on) field.animate({ filter: 'contrast(0)', backgroundColor: 'gray', webkitTextFillColor: 'gray' }, { id: COVER, fill: 'forwards' });
  }
}
