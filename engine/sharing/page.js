// What is on show: a stream of text with its odds, or new items. Text only ever goes in as text, never as markup.

const PASSAGE = 600; // characters written at one press
const SPEEDS = { fast: 300, slow: 6 }; // characters a second
const COLUMNS = 40; // of the heatmap

const $ = (id) => document.getElementById(id);
const element = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);
const say = (message) => $("notice").replaceChildren(visible(message));
const temperature = () => $("temperature").valueAsNumber;
const showsItems = () => document.body.classList.contains("of-items");
const visible = (text) => Array.from(text, (char) => header.visible[char] ?? char).join("");
const glyph = (char) => header.glyphs[char] ?? char;
const heat = (chance) => header.heat[Math.floor(chance ** 0.5 * header.heat.length)] ?? header.heat.at(-1);

let job = 0; // the number of the latest piece of work
let written = ""; // what Copy takes: the stream, or the items
let unread = []; // what the network has still to read of the prime
let state = START;

/** Run `work` in place of whatever is running. It must end once `isWanted()` is false. With none, this pauses. */
async function begin(work) {
  const mine = ++job;
  $("output").setAttribute("aria-busy", true);
  try {
    await work?.(() => mine === job);
  } catch (error) {
    say(error.message);
  }
  if (mine === job) $("output").setAttribute("aria-busy", false);
}

/** Fill the heatmap's newest column, and the bars. Older columns keep the odds that were drawn from. */
function showOdds() {
  const chances = probabilities(state.scores, temperature());
  const likeliest = [...chances.keys()].sort((a, b) => state.scores[b] - state.scores[a]);
  const cells = [...$("bars").children].map((button, rank) => {
    const char = header.symbols[likeliest[rank]];
    const chance = chances[likeliest[rank]];
    const bar = element("i", "", { style: `width: ${100 * chance}%` });
    button.replaceChildren(element("b", glyph(char)), bar, `${(100 * chance).toFixed(chance < 0.0995 ? 1 : 0)}%`);
    button.value = char;
    return element("span", glyph(char), { style: heat(chance), char });
  });
  const column = $("heatmap").lastChild;
  column?.replaceChildren(column.firstChild, ...cells);
}

function readAndShow(char) {
  for (const cell of $("heatmap").lastChild?.children ?? []) cell.classList.toggle("came", cell.char === char);
  $("heatmap")
    .appendChild(element("div"))
    .append(element("b", glyph(char)));
  if ($("heatmap").children.length > COLUMNS) $("heatmap").firstChild.remove();
  state = read(state, char);
  showOdds();
}

function add(char) {
  readAndShow(char);
  written += char;
  $("stream").lastChild.appendData(visible(char));
}

function fittedPrime() {
  const { prime, notice } = fit($("prime").value);
  say(notice);
  return prime;
}

/** Start the stream again from the prime, and write `length` characters. */
function restart(isWanted, length) {
  written = fittedPrime();
  unread = [...(written || header.opening)];
  state = START;
  $("stream").replaceChildren(element("mark", visible(written)), "");
  $("heatmap").replaceChildren();
  showOdds();
  return goOn(isWanted, length);
}

async function goOn(isWanted, length = PASSAGE) {
  while (unread.length && isWanted()) {
    readAndShow(unread.shift());
    await giveWay();
  }
  let due = 0;
  for (let count = 0; count < length && isWanted(); count++) {
    add(draw(state.scores, temperature()));
    due = Math.max(due, performance.now() - 50) + 1000 / ($("slow").checked ? SPEEDS.slow : SPEEDS.fast);
    const early = due - performance.now();
    await (early > 0 ? new Promise((resolve) => setTimeout(resolve, early)) : giveWay());
  }
}

/** Whole items or records, all different, each from a fresh start. */
async function writeItems(isWanted) {
  const { count, end, longest, start } = header.items;
  const prime = fittedPrime();
  const found = new Set();
  const draft = element("div");
  const watch = (text) => {
    draft.textContent = visible(text);
    return isWanted() && !text.endsWith(end);
  };
  $("items").replaceChildren(draft);
  const primed = await readText(header.opening + prime);
  for (let tried = 0; tried < 5 * count && found.size < count; tried++) {
    const text = await writeOn(primed, prime, longest, temperature(), new RegExp(start, "u"), watch);
    if (!isWanted()) return;
    const item = text.slice(0, -end.length);
    if (!text.endsWith(end) || found.has(item)) continue;
    written = [...found.add(item)].join(end);
    draft.before(element("button", visible(item), { value: item }));
    $("items").className = header.items.layout ?? (written.length > 24 * found.size ? "long" : "short");
  }
  draft.remove();
  if (found.size < count) say(`Found only ${found.size} of ${count}. Try another temperature or start.`);
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    say("Copied.");
  } catch {
    getSelection().selectAllChildren($("output"));
    say("This browser does not let the page copy. The text is selected, for you to copy.");
  }
}

$("write").onclick = () => begin(showsItems() ? writeItems : restart);
$("pause").onclick = () => begin($("output").matches("[aria-busy=true]") ? null : goOn);
$("copy").onclick = () => copy(written);
$("items").onclick = ({ target }) => target.value && copy(target.value);
$("bars").onclick = ({ target }) => target.value && !unread.length && begin(() => add(target.value));
$("prime").oninput = () => showsItems() || begin((isWanted) => restart(isWanted, 0));
document.onkeydown = (event) => {
  if (event.key === "Escape") begin(null);
  if (event.key !== "Enter" || event.target !== $("prime") || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("write").click();
};
$("view").onclick = () => {
  document.body.classList.toggle("of-items");
  $("write").click();
};
$("temperature").oninput = () => {
  $("degrees").textContent = temperature().toFixed(2);
  showOdds();
};

$("bars").append(...header.symbols.slice(0, 6).map(() => element("button")));
$("view").hidden = !header.items;
document.body.classList.toggle("of-items", Boolean(header.items?.opensPage));
$("temperature").oninput();
$("write").click();
