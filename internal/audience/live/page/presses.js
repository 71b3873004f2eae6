// @ts-check
// A double click or a double tap is one press. Its second half would land on whatever the first put in that place.

const doubleMs = 500;
const slack = 24; // Pixels.

export function mergeDoublePresses() {
  let last = { timeStamp: -Infinity, clientX: 0, clientY: 0 };

  addEventListener('click', (event) => {
    const button = event.target instanceof Element ? event.target.closest('.actions button, .drive button') : null;
    const near = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < slack;
    if (!event.detail) return; // A key pressed it.
    if (event.timeStamp - last.timeStamp < doubleMs && near) {
      event.preventDefault();
      event.stopPropagation();
    } else if (button) {
      last = event;
      document.body.ariaBusy = 'true';
      button.ariaDisabled = 'true';
      setTimeout(() => { button.ariaDisabled = document.body.ariaBusy = null; }, doubleMs);
    }
  }, true);
}
