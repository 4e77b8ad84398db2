// Finds taxa by the start of any word of any of their names, forgiving slips of the thumb.

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\p{M}'’]/gu, "");
const wordsOf = (text) => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];
const slipsAllowed = (typed) => (typed.length < 4 ? 0 : typed.length < 7 ? 1 : 2);

// The letters of a word, as bits. Each typed letter that a word lacks costs a slip.
const lettersOf = (word) => [...word].reduce((bits, letter) => bits | (1 << letter.charCodeAt(0)), 0);
const bitCount = (bits) => (bits ? 1 + bitCount(bits & (bits - 1)) : 0);

// Edits, counting a swap as one, that turn `typed` into the start of `word`. Infinity past `most`.
function slips(typed, word, most) {
  if (word.startsWith(typed)) return 0;
  if (!most || word.length < typed.length - most) return Infinity;
  const width = Math.min(word.length, typed.length + most);
  let [older, previous, current] = slips.rows;
  for (let j = 0; j <= width; j++) previous[j] = j;
  let best = 0;
  for (let i = 1; i <= typed.length; i++) {
    best = current[0] = i;
    for (let j = 1; j <= width; j++) {
      let cost = Math.min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (typed[i - 1] === word[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1]) cost = Math.min(cost, older[j - 2] + 1);
      best = Math.min(best, (current[j] = cost));
    }
    if (best > most) return Infinity;
    [older, previous, current] = [previous, current, older];
  }
  return best;
}
slips.rows = [[], [], []];

// `taxa` are [id, ...names]. Returns a function from typed text to the best of them.
export function nameSearch(taxa) {
  const namesByWord = new Map();
  for (const taxon of taxa) {
    for (const text of taxon.slice(1)) {
      const words = wordsOf(text);
      const name = { taxon, length: text.length, first: words[0] };
      // "starthistle" for "star-thistle".
      const joined = text.includes("-") ? wordsOf(text.replaceAll("-", "")) : [];
      for (const word of [...words, ...joined]) namesByWord.get(word)?.push(name) ?? namesByWord.set(word, [name]);
    }
  }

  const vocabulary = [...namesByWord].map(([word, names]) => ({ word, names, letters: lettersOf(word) }));

  function costs(typed) {
    const found = new Map();
    const [most, wanted] = [slipsAllowed(typed), lettersOf(typed)];
    for (const { word, names, letters } of vocabulary) {
      if (bitCount(wanted & ~letters) > most) continue;
      const cost = slips(typed, word, most) * 10 + (word === typed ? 0 : 1);
      if (cost === Infinity) continue;
      for (const name of names) found.set(name, Math.min(found.get(name) ?? Infinity, cost + (word === name.first ? 0 : 0.5)));
    }
    return found;
  }

  function matches(words) {
    const [first, ...others] = words.map(costs);
    const total = (name, cost) => others.reduce((sum, other) => sum + (other.get(name) ?? Infinity), cost + name.length / 1000);
    return [...first].map(([name, cost]) => [name.taxon, total(name, cost)]).filter(([, cost]) => cost < Infinity);
  }

  return (text, limit) => {
    const words = wordsOf(text).slice(0, 5);
    if (!words.length) return [];
    let found = matches(words);
    // "knap weed" for "knapweed".
    if (!found.length && words.length > 1) found = matches([...words.slice(0, -2), words.slice(-2).join("")]);
    return [...new Set(found.sort((a, b) => a[1] - b[1]).map(([taxon]) => taxon))].slice(0, limit);
  };
}
