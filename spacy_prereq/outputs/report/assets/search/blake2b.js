// BLAKE2b (RFC 7693), by which a page's index names its words. Browsers do not have it.

const BLOCK_BYTES = 128;
const DIGEST_BYTES = 8;
const INITIAL_STATE = (
  "6a09e667f3bcc908 bb67ae8584caa73b 3c6ef372fe94f82b a54ff53a5f1d36f1 " +
  "510e527fade682d1 9b05688c2b3e6c1f 1f83d9abfb41bd6b 5be0cd19137e2179"
)
  .split(" ")
  .map((digits) => BigInt(`0x${digits}`));
// Each hexadecimal digit is a place: in the block for each round, and in the state for each of a round's mixes.
const hexPlaces = (text) => text.split(" ").map((digits) => [...digits].map((digit) => Number.parseInt(digit, 16)));
const ROUNDS = hexPlaces(
  "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d 2c6a0b834d75fe19 " +
    "c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0 0123456789abcdef ea489fd61c02b753",
);
const MIXES = hexPlaces("048c 159d 26ae 37bf 05af 16bc 278d 349e");

/** @type {(value: bigint, bits: bigint) => bigint} */
const rotated = (value, bits) => (value >> bits) | (value << (64n - bits));

/** The low 32 bits of `lang.word_hash`, for a word of one block. */
function wordHash(word) {
  const block = new DataView(new ArrayBuffer(BLOCK_BYTES));
  const { written } = new TextEncoder().encodeInto(word, new Uint8Array(block.buffer));
  const v = BigUint64Array.from([...INITIAL_STATE, ...INITIAL_STATE]);
  v[0] ^= BigInt(0x01010000 + DIGEST_BYTES);
  v[12] ^= BigInt(written);
  v[14] = ~v[14];
  const first = v[0];
  for (const round of ROUNDS) {
    MIXES.forEach(([a, b, c, d], mix) => {
      for (const half of [0, 1]) {
        v[a] += v[b] + block.getBigUint64(8 * round[2 * mix + half], true);
        v[d] = rotated(v[d] ^ v[a], half ? 16n : 32n);
        v[c] += v[d];
        v[b] = rotated(v[b] ^ v[c], half ? 63n : 24n);
      }
    });
  }
  block.setBigUint64(0, first ^ v[0] ^ v[8], true);
  return block.getUint32(4);
}
