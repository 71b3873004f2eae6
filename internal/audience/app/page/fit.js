// @ts-check
// Makes the page at home in its host: the host's theme, colours and room.
import { notify } from './host.js';

/** @import { Context } from './host.js' */

const root = document.documentElement;

/** About the most that the page asks for, in pixels. A host that allows less leaves some of it to scroll to. */
const tallest = 1200;

/** Our colours, by the host's that take their place. */
const colours = {
  '--surface': '--color-background-primary',
  '--ground': '--color-background-secondary',
  '--sunken': '--color-background-secondary',
  '--line': '--color-border-primary',
  '--ink': '--color-text-primary',
  '--muted': '--color-text-secondary',
};

/** The sheets ask the system whether it is dark, and a chat has a theme of its own. */
const darkRules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])
  .flatMap((rule) => (rule instanceof CSSMediaRule && rule.media.mediaText === '(prefers-color-scheme: dark)' ? [rule] : []));

/** @param {Context} context */
export function fit({ theme, styles, displayMode, containerDimensions }) {
  if (theme) {
    root.style.colorScheme = theme;
    for (const rule of darkRules) rule.media.mediaText = theme === 'dark' ? 'all' : 'not all';
  }
  for (const [ours, theirs] of Object.entries(colours)) root.style.setProperty(ours, styles?.variables?.[theirs] ?? '');
  root.style.fontFamily = styles?.variables?.['--font-sans'] ?? '';
  root.classList.toggle('inline', displayMode !== 'fullscreen' && !containerDimensions?.height);
  root.classList.toggle('capped', (containerDimensions?.maxHeight ?? Infinity) < tallest);
  reportHeight();
}

/** In the flow of a chat the page says how tall it is. The width is the host's to choose. */
function reportHeight() {
  if (root.classList.contains('inline')) notify('ui/notifications/size-changed', { height: Math.ceil(document.body.getBoundingClientRect().height) });
}

new ResizeObserver(reportHeight).observe(document.body);

// A sandbox without allow-forms submits nothing, and does not even fire the event that the prompts wait for.
addEventListener('click', (event) => {
  const button = event.target instanceof Element ? event.target.closest('button') : null;
  if (button?.type !== 'submit' || !button.form) return;
  event.preventDefault();
  if (button.form.reportValidity()) button.form.dispatchEvent(new SubmitEvent('submit', { cancelable: true, submitter: button }));
});
