// @ts-check
// Whether anybody can see the App. A chat scrolls it away, and keeps it running.

let onScreen = true;
let wake = () => {};

new IntersectionObserver((entries) => {
  onScreen = entries.at(-1)?.isIntersecting ?? true;
  wake();
}).observe(document.documentElement);
document.addEventListener('visibilitychange', () => wake());

/** Resolves once the App is in sight. Only one caller may wait at a time. */
export async function inSight() {
  while (!onScreen || document.hidden) {
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
    });
  }
}
