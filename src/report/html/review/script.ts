/** Runs in the browser. It only hides, shows, marks, focuses and copies what is on the page already. */
export const REVIEW_SCRIPT = `
const toolbar = document.querySelector('.toolbar');
const all = (selector) => [...document.querySelectorAll(selector)];
// In the order of the index, which is that of the numbers in their ids.
const cards = all('.finding').sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
let current = null;

function tell() {
  const shown = cards.filter((card) => !card.hidden);
  const at = shown.indexOf(current);
  const total = cards.length + (cards.length === 1 ? ' finding' : ' findings');
  const count = shown.length < cards.length ? shown.length + ' of ' + total + ' shown' : total;
  document.getElementById('position').textContent = at < 0 ? count : 'Finding ' + (at + 1) + ' of ' + shown.length;
  for (const button of all('.stepper button')) button.disabled = shown.length === 0;
}

function filter() {
  const off = all('.toolbar input:not(:checked)');
  const isOff = (each, key) =>
    each.dataset[key].split(' ').every((value) => off.some((box) => box.name === key && box.value === value));
  for (const each of all('[data-severity]')) each.hidden = isOff(each, 'severity') || isOff(each, 'lens');
  current = null;
  tell();
}

function light(card) {
  for (const flag of all('.flag')) flag.classList.toggle('lit', flag.dataset.for === card?.id);
}

function go(card) {
  card.closest('details').open = true;
  card.focus({ preventScroll: true });
  card.scrollIntoView();
}

function step(by) {
  const shown = cards.filter((card) => !card.hidden);
  const at = shown.indexOf(current);
  if (shown.length > 0) go(shown.at(at < 0 ? Math.min(by, 0) : (at + by) % shown.length));
}

for (const button of navigator.clipboard ? all('.copy') : []) {
  const say = (text) => () => (button.textContent = text);
  const { textContent } = button.closest('.step').querySelector('pre');
  button.hidden = false;
  button.addEventListener('click', () => navigator.clipboard.writeText(textContent).then(say('Copied'), say('Not copied')));
  button.addEventListener('blur', say('Copy'));
}

if (toolbar) {
  toolbar.hidden = false;
  toolbar.addEventListener('change', filter);
  document.getElementById('next').addEventListener('click', () => step(1));
  document.getElementById('previous').addEventListener('click', () => step(-1));
  document.addEventListener('keydown', ({ key, ctrlKey, metaKey, altKey }) => {
    if (!ctrlKey && !metaKey && !altKey && (key === 'j' || key === 'k')) step(key === 'j' ? 1 : -1);
  });
  document.addEventListener('focusin', ({ target }) => {
    current = target.closest('.finding') ?? current;
    light(current);
    tell();
  });
  for (const card of cards) {
    card.addEventListener('mouseenter', () => light(card));
    card.addEventListener('mouseleave', () => light(current));
  }
  filter();
}
`;
