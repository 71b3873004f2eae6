// @ts-check
// A recorded person's presses and drags, and the hovers that they needed.

/** The controls that showed when the latest gesture had had its effect. @type {Set<Element>} */
let shownAtRest = new Set();
/** The latest few that the pointer has passed over since. @type {Element[]} */
let pointedAt = [];
/** @type {Element | null} */
let lastControl = null;
let resting = 0;

function restSoon() {
  pointedAt = [];
  clearTimeout(resting);
  resting = setTimeout(() => {
    if (isRecording()) shownAtRest = new Set([...document.querySelectorAll('a, button, [role], li')].filter(isOnPage));
  }, 250);
}

/** @param {Element} element */
function isOnPage(element) {
  const { right, bottom } = element.getBoundingClientRect();
  return isShown(element) && right + scrollX > 0 && bottom + scrollY > -500;
}

const menuParts = '[role=menu], [class*=menu i], [class*=dropdown i], [class*=popover i], [class*=popper i], li ul';
const menuOpeners = '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=true], [class*=dropdown-trigger i], [class*=submenu-title i]';

/** The control at which the pointer had to rest for this one's menu to open, if one did. @param {Element} control @param {Scene} scene */
function revealerOf(control, scene) {
  if (!shownAtRest.size || shownAtRest.has(control.closest('a, button, [role], li') ?? control) || !nearest(control, menuParts)) return null;
  const passed = pointedAt.map((element) => listedAround(element, scene)).filter((other) => other && other !== control && other !== lastControl);
  let menu = control;
  for (let above = menu.parentElement; above?.matches(menuParts) || above?.closest('li ul'); above = above.parentElement) {
    if (shownAtRest.has(above)) break;
    menu = above;
  }
  const holder = menu.parentElement === document.body ? null : menu.parentElement;
  if (lastControl && holder?.contains(lastControl)) return null; // A click opened it.
  const outside = passed.filter((other) => other && !menu.contains(other));
  return outside.findLast((other) => holder?.contains(other)) ?? outside.findLast((other) => other?.closest(menuOpeners)) ?? null;
}

/** @type {{x: number, y: number, element: Element | null, control: Element | null, gist: string, path: number[], isIdle: boolean} | undefined} */
let pressed;
let lastPress = { timeStamp: -Infinity, clientX: 0, clientY: 0 };
const doubleClickMs = 500;

/** @param {PointerEvent} event */
function notePress(event) {
  if (event.button > 2 || !event.isPrimary) return;
  const scene = beginGesture();
  const element = elementOfEvent(event);
  const control = listedAround(element, scene);
  const revealer = control && revealerOf(control, scene);
  if (revealer) tellGesture({ kind: 'hover', ...describeGesture(revealer, scene) });
  const { clientX: x, clientY: y } = event;
  const second = event.timeStamp - lastPress.timeStamp < doubleClickMs && Math.hypot(x - lastPress.clientX, y - lastPress.clientY) < 4;
  lastPress = event;
  const isIdle = !control && !second && event.button === 0 && !invitesClick(element);
  if (isIdle) watchForStir();
  pressed = { x, y, element, control, gist: gistOf(scene), path: [x, y], isIdle };
  lastControl = control;
  tellGesture({
    kind: 'press', ...describeGesture(control, scene), x, y, second, button: event.button, key: modifiersIn(event).join('+'),
    drawn: element?.localName === 'canvas', ...(control ? {} : plainTextOf(element)),
  });
}

/** @param {Element | null} element */
const invitesClick = (element) => !!element && (getComputedStyle(element).cursor === 'pointer' || !!nearest(element, 'tr, li, [role=row]'));

/** The words by which a procedure finds what is no control, and which it is of those that say the same. @param {Element | null} element */
function plainTextOf(element) {
  if (!element || element.matches('html, body')) return {};
  const text = textOf(element, longestName);
  if (!text || text.length >= longestName) return {};
  const { items } = selectText(text.split(' (')[0]);
  const twins = items.some(({ modal }) => modal) ? items.filter(({ modal }) => modal) : items;
  const index = twins.findIndex(({ id }) => holds(element, entries.get(id ?? 0)?.element.deref() ?? null));
  return index < 0 ? {} : { text, nth: twins.length > 1 ? index + 1 : 0 };
}

/** @param {MouseEvent} event a pointerup, or a drop */
function noteRelease(event) {
  if (!pressed) return;
  const { clientX: x, clientY: y } = event;
  const { control, element, gist, path, isIdle } = pressed;
  const hit = elementAt(x, y);
  const drawn = element?.localName === 'canvas';
  const moved = Math.hypot(x - pressed.x, y - pressed.y) > dragSlack || (drawn && path.length > 4);
  const slipped = control && event.type !== 'drop' && holds(control, hit) && control.role !== 'slider' && !control.matches('[draggable=true]') && gistOf(readScene()) === gist;
  pressed = undefined;
  if (!moved || (slipped && !drawn)) {
    tellGesture({ kind: 'release' });
  } else {
    const scene = readScene();
    const onto = listedAround(hit, scene);
    tellGesture({ kind: 'drop', ...describeGesture(onto === control ? null : onto, scene), x, y, path: [...path, x, y], sure: event.type === 'drop' });
  }
  awaitEffect(gist, isIdle && !moved);
  restSoon();
}

/** @param {PointerEvent} event */
function noteMove({ clientX: x, clientY: y }) {
  const path = pressed?.path;
  if (path && path.length < 200 && Math.hypot(x - path[path.length - 2], y - path[path.length - 1]) > dragSlack) path.push(x, y);
}

/** @param {MouseEvent | KeyboardEvent} event */
const modifiersIn = (event) => ['Control', 'Meta', 'Alt', 'Shift'].filter((name) => event.getModifierState(name));
