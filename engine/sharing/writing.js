// Text in and text out: network/sampler.py and text/alphabet.py, over again. It ends with the two public functions.

const ids = new Map(header.symbols.map((char, id) => [char, id]));

// Every text is read from zeros, after the start symbol. A list starts so again after each item.
const zeros = new Float32Array(shape.hidden);
const blank = {
  layers: Array(shape.layers).fill({ hidden: zeros, cell: zeros }),
  trail: { ngrams: header.blankNgrams },
};
const START = step(blank, shape.symbols);
const read = (state, char) => (char === header.itemEnd ? START : step(state, ids.get(char)));

let sliceEnd = 0;

/** Long work awaits this often, so that the browser has a turn every 12 ms. A timer would add a wait of its own. */
async function giveWay() {
  if (performance.now() < sliceEnd) return;
  await new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
  sliceEnd = performance.now() + 12;
}

/** `text` as the alphabet can write it, with a notice of what had to go. A list's prime is refused instead. */
function fit(text) {
  const chars = [...text.replaceAll("\ufeff", "").replace(/\r\n?/g, "\n").normalize("NFC")];
  const known = (char) => [char, char.toLowerCase(), char.toUpperCase()].find((each) => ids.has(each));
  const skipped = [...new Set(chars.filter((char) => !known(char) || char === header.itemEnd))];
  const named = JSON.stringify(skipped.slice(0, 12).join(""));
  if (skipped.length && header.itemEnd) throw new RangeError(`No item can hold ${named}. Choose another start.`);
  return { prime: chars.map(known).join(""), notice: skipped.length ? `Not in its alphabet: skipped ${named}.` : "" };
}

async function readText(text) {
  let state = START;
  for (const char of text) {
    state = read(state, char);
    await giveWay();
  }
  return state;
}

/** softmax(scores / temperature). At temperature 0, the top score takes all. */
function probabilities(scores, temperature) {
  if (!(temperature >= 0)) throw new RangeError("The temperature must be 0 or more.");
  const top = scores.reduce((a, b) => Math.max(a, b));
  const odds = Array.from(scores, (score) => (temperature ? Math.exp((score - top) / temperature) : 0));
  odds[scores.indexOf(top)] = 1;
  const total = odds.reduce((a, b) => a + b);
  return odds.map((each) => each / total);
}

/** Pick a character, each with its probability, by the race in sampler.py. */
function draw(scores, temperature) {
  const speeds = probabilities(scores, temperature).map((chance) => chance / -Math.log(Math.random()));
  return header.symbols[speeds.indexOf(speeds.reduce((a, b) => Math.max(a, b)))];
}

/** `text` and up to `length` more characters. None is drawn that would stop it matching `form`. */
async function writeOn(state, text, length, temperature, form = null, goesOn = () => true) {
  for (let count = 0; count < length && goesOn(text); count++) {
    let char = draw(state.scores, temperature);
    if (form?.test(text) && !form.test(text + char)) {
      const allowed = state.scores.map((score, id) => (form.test(text + header.symbols[id]) ? score : score - 1e6));
      char = draw(allowed, temperature);
    }
    text += char;
    state = read(state, char);
    await giveWay();
  }
  return text;
}

globalThis.charrnn = {
  /** Every symbol's probability of coming next. */
  async predict(text = "", temperature = 1) {
    const chances = probabilities((await readText(fit(text).prime)).scores, temperature);
    return Object.fromEntries(header.symbols.map((char, id) => [char, chances[id]]));
  },
  /** The prime and `length` new characters. */
  async sample(text = "", length = 500, temperature = Number(document.getElementById("temperature").value)) {
    const { prime } = fit(text);
    return writeOn(await readText(prime || header.opening), prime, length, temperature);
  },
};
