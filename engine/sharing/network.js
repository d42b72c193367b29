// The network, one character at a time: text/contexts.py, network/cells.py and network/model.py, over again.
// Every size and constant comes from the header that page.py writes, and tests hold the two equal.

const header = JSON.parse(document.getElementById("model").textContent);
const { shape, codes, letters } = header;
const { LAST_COLUMN, LOOP_MATCH, MARKS, MULTIPLIER, PLACE_FACTORS, PRIME, REACH, RECALL_LENGTHS } = header.constants;
const weights = Object.fromEntries(header.tensors.map((tensor) => [tensor.name, decode(tensor)]));
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

function decode({ type, base64 }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  if (type !== "float16") return type === "int8" ? new Int8Array(bytes.buffer) : new Float32Array(bytes.buffer);
  // Few browsers have a Float16Array. Its bits are those of a float32, with a shorter exponent and fraction.
  const widened = new Uint32Array(new Uint16Array(bytes.buffer)).map((x) => ((x >> 15) << 31) | ((x & 0x7fff) << 13));
  return new Float32Array(widened.buffer).map((x) => x * 2 ** (127 - 15));
}

/** matrix · x + bias. Nearly all the time goes here: four rows at once, in plain variables, take half as long. */
function affine(matrix, x, bias) {
  const y = bias.slice();
  const width = x.length;
  for (let row = 0; row < y.length; row += 4) {
    // Where each row starts. Any past the end repeat the last one, and the array ignores what is written there.
    const a = row * width;
    const b = Math.min(a + width, matrix.length - width);
    const c = Math.min(b + width, matrix.length - width);
    const d = Math.min(c + width, matrix.length - width);
    let sumA = 0;
    let sumB = 0;
    let sumC = 0;
    let sumD = 0;
    for (let i = 0; i < width; i++) {
      sumA += matrix[a + i] * x[i];
      sumB += matrix[b + i] * x[i];
      sumC += matrix[c + i] * x[i];
      sumD += matrix[d + i] * x[i];
    }
    for (const [n, sum] of [sumA, sumB, sumC, sumD].entries()) y[row + n] += sum;
  }
  return y;
}

// Each takes the products of the input and of the hidden state, (gates × hidden), and the layer's last states.
const CELLS = {
  rnn: (x, h) => ({ hidden: x.map((each, i) => Math.tanh(each + h[i])) }),
  gru(x, h, before) {
    const n = shape.hidden;
    const candidate = (i) => Math.tanh(x[2 * n + i] + sigmoid(x[i] + h[i]) * h[2 * n + i]);
    const update = (i) => sigmoid(x[n + i] + h[n + i]);
    return { hidden: before.hidden.map((old, i) => update(i) * old + (1 - update(i)) * candidate(i)) };
  },
  lstm(x, h, before) {
    const sum = (gate, i) => x[gate * shape.hidden + i] + h[gate * shape.hidden + i]; // input, forget, candidate, output
    const cell = before.cell.map((old, i) => sigmoid(sum(1, i)) * old + sigmoid(sum(0, i)) * Math.tanh(sum(2, i)));
    return { cell, hidden: cell.map((each, i) => sigmoid(sum(3, i)) * Math.tanh(each)) };
  },
};

/** The state after one more symbol, with the scores for the next. A state is never changed. */
function step(state, symbol) {
  // 1. Embed: add up the symbol's own row of the table, and one for each context.
  const { table, table_scales: scales } = weights;
  const trail = follow(state.trail, symbol);
  const embedded = new Float32Array(shape.embedding);
  for (const row of [shape.rows + symbol, ...shape.contexts.map((context) => hash(context, trail) % shape.rows)]) {
    for (let i = 0; i < embedded.length; i++) embedded[i] += table[row * embedded.length + i] * (scales?.[row] ?? 1);
  }

  // 2. Recur.
  const layers = [];
  for (const [number, before] of state.layers.entries()) {
    const times = (name, x) =>
      affine(weights[`rnn.weight_${name}_l${number}`], x, weights[`rnn.bias_${name}_l${number}`]);
    layers.push(CELLS[shape.cell](times("ih", layers.at(-1)?.hidden ?? embedded), times("hh", before.hidden), before));
  }

  // 3. Score. With look-ups the input also takes a short cut to here, as far as the gate trusts it.
  const output = (name, shortCut) =>
    affine(weights[`${name}.weight`], Float32Array.of(...layers.at(-1).hidden, ...shortCut), weights[`${name}.bias`]);
  const shortCut = shape.contexts.length ? embedded : [];
  const gate = shape.gated && output("gate", shortCut);
  const scores = output("head", gate ? shortCut.map((each, i) => each * 2 * sigmoid(gate[i])) : shortCut);
  if (gate && trail.matched && shape.contexts.includes("recall")) scores[trail.since.charCodeAt(0)] += gate.at(-1);
  return { layers, trail, scores };
}

/** What the contexts need to know of the text, after one more symbol. */
function follow({ ngrams, word = 0, wordLength = 0, previousWord = 0, column = -1, recent = "" }, symbol) {
  const letter = letters[symbol];
  const trail = {
    nonLetter: letter ? 0 : codes[symbol],
    ngrams: [codes[symbol], ...ngrams.slice(0, -1).map((hashed) => extend(hashed, codes[symbol]))],
    word: letter ? (word + letter * PLACE_FACTORS[wordLength % PLACE_FACTORS.length]) % PRIME : 0,
    wordLength: letter ? wordLength + 1 : 0,
    previousWord: wordLength && !letter ? word : previousWord,
    column: header.symbols[symbol] === "\n" ? 0 : column + 1,
    recent: recent.slice(1 - REACH) + String.fromCharCode(symbol), // ids, as a string that can be searched
    matched: 0,
  };
  // Recall: the longest ending of the text that also stands earlier, and all that has come since it last did.
  for (const length of RECALL_LENGTHS) {
    const place = trail.recent.slice(0, -1).lastIndexOf(trail.recent.slice(-length));
    if (place < 0) break;
    Object.assign(trail, { matched: length, since: trail.recent.slice(place + length) });
  }
  // It reports only a short match once a piece has been said twice running.
  if (shape.stops_loops && trail.matched > LOOP_MATCH && trail.recent.endsWith(trail.since.repeat(2)))
    trail.matched = LOOP_MATCH;
  return trail;
}

function hash(context, { ngrams, word, nonLetter, previousWord, column, matched }) {
  const mark = MARKS[context];
  if (context === "word") return extend(word + nonLetter, mark); // one of the two is 0
  if (context === "words") return extend(extend(previousWord, mark), word + nonLetter);
  if (context === "column") return extend(extend(Math.min(column, LAST_COLUMN), mark), nonLetter);
  if (context === "recall") return extend(matched, mark);
  return ngrams[Number(context) - 1];
}

/** A hash with one more number in it. The product is too large for an ordinary number to hold exactly. */
function extend(hashed, code) {
  return Number((BigInt(hashed) * BigInt(MULTIPLIER) + BigInt(code)) % BigInt(PRIME));
}
