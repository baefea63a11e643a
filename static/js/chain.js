// Checks a dice log. The twin of games/core/dice_verifier.py; the tests hold them to one answer.
// `sha256` is js-sha256, since crypto.subtle is absent on plain http.
/* global sha256 */

const GENESIS = "0".repeat(64);

export class BadEntry extends Error {
  constructor(seq, fault) {
    super(`entry ${seq}: ${fault}`);
    Object.assign(this, { seq, fault });
  }
}

const isText = (value) => typeof value === "string";
const isHash = (value) => isText(value) && /^[0-9a-f]{64}$/.test(value);
const isHex = (value) => isText(value) && /^([0-9a-fA-F]{2})+$/.test(value);
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const bytesOf = (hex) => hex.match(/../g).map((pair) => parseInt(pair, 16));

function faceOf(secret, nonce, index, sides) {
  const mac = BigInt(`0x${sha256.hmac(secret, `${nonce}:${index}`)}`);
  return 1 + Number(mac % BigInt(sides));
}

function check(entry, seq, previous) {
  const require = (condition, fault) => {
    if (!condition) throw new BadEntry(seq, fault);
  };
  const links = [entry.prev, entry.digest, entry.commit];
  require(isCount(entry.seq) && [...links, entry.hash].every(isHash), "MALFORMED");
  require(entry.seq === seq, "SEQUENCE");
  require(entry.prev === (seq ? previous.hash : GENESIS), "LINK");
  require(entry.hash === sha256([seq, ...links].join(":")), "HASH");
  if (entry.body === null) {
    require(seq > 0, "OPENING");
    return null;
  }

  require(isText(entry.body), "MALFORMED");
  require(entry.digest === sha256(entry.body), "DIGEST");
  const body = JSON.parse(entry.body);
  const { kind, secret, nonce, dice } = body;
  require(isText(kind) && isText(nonce) && isHex(secret) && Array.isArray(dice), "MALFORMED");
  require((kind === "opened") === (seq === 0), "OPENING");
  if (kind === "opened" || kind === "resumed") {
    require(dice.length === 0, "DICE_IN_OPENING");
    return body;
  }

  const key = bytesOf(secret);
  require(sha256(key) === previous.commit, "SECRET");
  dice.forEach((die, index) => {
    const [sides, face] = die;
    require(die.length === 2 && isCount(sides) && sides > 0 && isCount(face), "MALFORMED");
    require(face === faceOf(key, nonce, index, sides), "FACE");
  });
  return body;
}

/** Every entry as `{seq, hash, body}`. Throws BadEntry at the first bad one. */
export function verify(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  if (!lines.length) throw new BadEntry(0, "EMPTY");
  let previous;
  return lines.map((line, seq) => {
    try {
      const entry = JSON.parse(line);
      const body = check(entry, seq, previous);
      previous = entry;
      return { seq, hash: entry.hash, body };
    } catch (error) {
      throw error instanceof BadEntry ? error : new BadEntry(seq, "MALFORMED");
    }
  });
}

export function receiptOf(entries) {
  const { seq, hash } = entries[entries.length - 1];
  return { seq, hash, sealed: entries.filter(({ body }) => !body).map(({ seq }) => seq) };
}

/** Entries that were open at an earlier receipt. Throws unless the history only grew. */
export function sealedSince(entries, earlier) {
  if (entries.length <= earlier.seq) throw new BadEntry(entries.length, "CUT");
  if (entries[earlier.seq].hash !== earlier.hash) throw new BadEntry(earlier.seq, "REWRITTEN");
  const sealedThen = new Set(earlier.sealed);
  return receiptOf(entries).sealed.filter((seq) => seq <= earlier.seq && !sealedThen.has(seq));
}
