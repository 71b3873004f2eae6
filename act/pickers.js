// @ts-check
// Finds what Chrome draws outside the page for a person who drives from afar, and fills in what they pick.

const mostChoices = 2000;
const openPickers = 'select:open, input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color]):open';

/** The picker that was last offered. @type {{field: HTMLInputElement | HTMLSelectElement, options: HTMLOptionElement[]} | undefined} */
let offered;
/** The events of a pick are ours, and still the person's doing. */
let picking = false;

/** A button may open the picker of a hidden field beside it, in its own shadow root. @param {boolean} suggest whether a field's suggestions would show */
function openPicker(suggest) {
  const focused = focusedElement();
  const root = /** @type {ParentNode | undefined} */ (focused?.getRootNode());
  const field = focused?.matches(openPickers) ? focused : root?.querySelector(openPickers) ?? document.querySelector(openPickers);
  if (field instanceof HTMLSelectElement) return getComputedStyle(field).appearance === 'base-select' ? null : offerPicker(field, 'select', [...field.options]);
  if (field instanceof HTMLInputElement) return offerPicker(field, field.type, []);
  if (!suggest || !(focused instanceof HTMLInputElement) || !focused.list || focused.readOnly || fieldKind(focused) !== 'line' || isSecret(focused) || !document.hasFocus()) return null;
  const typed = focused.value.trim().toLowerCase();
  const fitting = [...focused.list.options].filter(({ value, label }) => value && `${value}\n${label}`.toLowerCase().includes(typed));
  return fitting.length ? offerPicker(focused, 'suggestions', fitting) : null;
}

/** @param {HTMLInputElement | HTMLSelectElement} field @param {string} kind @param {HTMLOptionElement[]} all */
function offerPicker(field, kind, all) {
  /** @param {HTMLOptionElement} option */
  const isHidden = (option) => [option, option.closest('optgroup')].some((part) => part && (part.hidden || getComputedStyle(part).display === 'none'));
  const options = all.filter((option) => !option.matches(':disabled') && (kind !== 'select' || !isHidden(option))).slice(0, mostChoices);
  if (offered?.field !== field && !all.length) noteChooser();
  offered = { field, options };
  /** @param {HTMLOptionElement} option */
  const labelOfOption = ({ label, value }) => (kind === 'select' || !label || label === value ? label || (kind === 'select' ? '' : value) : `${value} (${label})`);
  return {
    kind,
    name: nameOf(field, roleOf(field)),
    ...(all.length ? {} : { value: field.value, min: attribute(field, 'min'), max: attribute(field, 'max'), step: attribute(field, 'step') }),
    options: options.map((option) => ({
      label: clip(tidy(labelOfOption(option)), 200),
      value: option.value,
      group: clip(tidy(option.closest('optgroup')?.label ?? ''), 200),
      selected: kind === 'select' && option.selected,
    })),
  };
}

/** @param {string | number} choice a value, or the index of an option that was offered */
function pickInField(choice) {
  const field = offered?.field;
  const option = typeof choice === 'number' ? offered?.options[choice] : undefined;
  if (!field || (typeof choice === 'number' && !option)) return;
  if (field instanceof HTMLSelectElement) {
    if (!option || option.selected) return;
    option.selected = true;
  } else {
    const before = field.value;
    field.value = option?.value ?? String(choice);
    if (field.value === before) return;
  }
  picking = true;
  announceChange(field);
  picking = false;
}

/** @param {HTMLInputElement} field whose file chooser has been kept shut */
function offerFiles(field) {
  offered = { field, options: [] };
  field.addEventListener('input', (event) => { if (!field.isConnected) noteInput(event); }, { once: true }); // No window hears of it.
  noteChooser();
}

function describeFilePicker() {
  return offered && { accept: attribute(offered.field, 'accept') };
}

function cancelFiles() {
  offered?.field.dispatchEvent(new Event('cancel', { bubbles: true }));
}
